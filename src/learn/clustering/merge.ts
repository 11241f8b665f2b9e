import { best } from '../../core/lists.js';
import { type Cell, cellOf } from './cells.js';
import { similarity } from './similarity.js';

interface Cluster {
  cells: Cell[];
  /** Its row and column in the table of similarities. */
  at: number;
  size: number;
  /** The mean similarity of its points to those of each cluster, itself included. */
  row: Float64Array;
  cheapest?: { other: Cluster; cost: number };
}

/**
 * Joins cells from the bottom up: first those that are of one kind, and then, until only `most` are left,
 * the pair whose union adds the least scatter (Ward's rule).
 */
export function merged(cells: readonly Cell[], most: number): Cell[] {
  const clusters = clustersOf(cells);
  const costOf = costRule(clusters);
  const cheapestFor = (one: Cluster): NonNullable<Cluster['cheapest']> => {
    const other = best(clusters, (each) => (each === one ? -Infinity : -costOf(one, each))) as Cluster;
    return { other, cost: costOf(one, other) };
  };
  while (clusters.length > 1) {
    for (const each of clusters) each.cheapest ??= cheapestFor(each);
    const one = best(clusters, ({ cheapest }) => -(cheapest?.cost as number)) as Cluster;
    const { other, cost } = cheapestFor(one);
    if (cost >= 0 && clusters.length <= most) break;
    clusters.splice(clusters.indexOf(other), 1);
    absorb(one, other, clusters);
  }
  return clusters.map((cluster) => cellOf(cluster.cells.flatMap((cell) => cell.points)));
}

function clustersOf(cells: readonly Cell[]): Cluster[] {
  const rows: Float64Array[] = [];
  return cells.map((cell, at) => {
    const row = Float64Array.from(cells, (other, to) => rows[to]?.[at] ?? similarity(cell.mean, other.mean));
    rows.push(row);
    return { cells: [cell], at, size: cell.points.length, row };
  });
}

const between = (a: Cluster, b: Cluster): number => a.row[b.at] as number;

/**
 * Negative for clusters of one kind. Some embedders put even unrelated texts at 0.7, so "one kind" is measured
 * against the data: within a quarter of the greatest distance, or within 0.1 in any case.
 */
function costRule(clusters: readonly Cluster[]): (a: Cluster, b: Cluster) => number {
  const least = Math.min(...clusters.map(({ row }) => Math.min(...row)));
  const oneKind = 1 - Math.max(0.1, (1 - least) / 4);
  return (a, b) => {
    if (between(a, b) > oneKind) return oneKind - between(a, b);
    const apart = Math.max(0, between(a, a) + between(b, b) - 2 * between(a, b));
    return (apart * a.size * b.size) / (a.size + b.size);
  };
}

function absorb(one: Cluster, other: Cluster, clusters: readonly Cluster[]): void {
  const share = one.size / (one.size + other.size);
  const mixed = (each: Cluster): number => share * between(one, each) + (1 - share) * between(other, each);
  const own = share * mixed(one) + (1 - share) * mixed(other);
  for (const each of clusters) {
    const alike = each === one ? own : mixed(each);
    one.row[each.at] = alike;
    each.row[one.at] = alike;
    if (each === one || each.cheapest?.other === one || each.cheapest?.other === other)
      each.cheapest = undefined;
  }
  one.size += other.size;
  one.cells.push(...other.cells);
}
