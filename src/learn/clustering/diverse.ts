import { best } from '../../core/lists.js';
import { type Cell, cellsOf, type Point } from './cells.js';
import { nearest, similarity } from './similarity.js';

const mostCells = 128;

/**
 * Up to `count` indices that are not in `already`, the most useful first. Each is the one that brings the
 * sample closest to all the vectors (greedy facility location). So the first is the most central, a kind that
 * is not yet in the sample comes before more of one that is, and a lone outlier waits. Asking for 2 and then
 * for 3 more gives the same as asking for 5.
 */
export function diverse(
  vectors: readonly Float32Array[],
  count: number,
  already: readonly number[] = [],
): number[] {
  const cells = cellsOf(vectors, mostCells);
  const taken = new Set(already);
  const sample: number[] = [];
  const read = already.map((index) => vectors[index] as Float32Array);
  for (const order of [covering(cells, read), remaining(cells)]) {
    for (const index of order) {
      if (sample.length >= count) return sample;
      if (!taken.has(index)) sample.push(index);
      taken.add(index);
    }
  }
  return sample;
}

/** The most central member of each cell, unless its like has been read. */
function* covering(cells: readonly Cell[], read: readonly Float32Array[]): Generator<number> {
  const weights = cells.map(({ points }) => points.reduce((sum, { indices }) => sum + indices.length, 0));
  let covered = cells.map(({ mean }) => Math.max(-1, nearest(mean, read).similarity));
  const candidates = new Set(
    cells
      .map(({ points, mean }) => best(points, ({ vector }) => similarity(vector, mean)) as Point)
      .filter(({ vector }) => nearest(vector, read).similarity < 1 - 1e-6)
      .map(({ vector, indices }) => ({ indices, reach: cells.map(({ mean }) => similarity(vector, mean)) })),
  );
  const gainOf = ({ reach }: { reach: number[] }): number =>
    reach.reduce(
      (sum, alike, at) => sum + (weights[at] as number) * Math.max(0, alike - (covered[at] as number)),
      0,
    );

  for (let next = best(candidates, gainOf); next; next = best(candidates, gainOf)) {
    yield next.indices[0] as number;
    covered = next.reach.map((alike, at) => Math.max(alike, covered[at] as number));
    candidates.delete(next);
  }
}

/** Every index, taking from the cells in turn, and copies last. */
function* remaining(cells: readonly Cell[]): Generator<number> {
  const placed = cells.flatMap(({ points }) =>
    points.flatMap(({ indices }, turn) => indices.map((index, copy) => ({ index, turn, copy }))),
  );
  for (const { index } of placed.sort((a, b) => a.copy - b.copy || a.turn - b.turn)) yield index;
}
