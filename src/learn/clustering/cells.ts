import { best } from '../../core/lists.js';
import { seededRandom } from '../../core/random.js';
import { meanOf, similarity } from './similarity.js';

/** A distinct vector, and every index at which the list holds it. */
export interface Point {
  vector: Float32Array;
  indices: number[];
}

/** Points that lie close together. Copies of a point do not move the mean. */
export interface Cell {
  points: Point[];
  mean: Float32Array;
  /** The sum of squared distances from the mean. */
  scatter: number;
}

const rounds = 2;
const sampled = 128;

/**
 * Sums up any number of vectors in at most `most` cells, so that what follows can compare every pair.
 * The most scattered cell is halved each time. The order of the vectors plays no part.
 */
export function cellsOf(vectors: readonly Float32Array[], most: number): Cell[] {
  const points = pointsOf(vectors);
  if (points.length <= most) return points.map((point) => cellOf([point]));
  const cells = [cellOf(points)];
  while (cells.length < most) {
    const widest = best(cells, (cell) => (cell.points.length > 1 ? cell.scatter : -Infinity)) as Cell;
    cells.splice(cells.indexOf(widest), 1, ...halves(widest));
  }
  return cells;
}

export function cellOf(points: Point[], mean = meanOf(points.map((point) => point.vector))): Cell {
  return { points, mean, scatter: points.length * (1 - similarity(mean, mean)) };
}

/** In order along one fixed direction, on which only equal vectors coincide. */
function pointsOf(vectors: readonly Float32Array[]): Point[] {
  const random = seededRandom(1);
  const direction = Float32Array.from(vectors[0] ?? [], () => random() - 0.5);
  const byPlace = new Map<number, Point>();
  vectors.forEach((vector, at) => {
    const place = similarity(vector, direction);
    const point = byPlace.get(place) ?? { vector, indices: [] };
    point.indices.push(at);
    byPlace.set(place, point);
  });
  return [...byPlace].sort(([a], [b]) => a - b).map(([, point]) => point);
}

/** Two-means on a sample, begun from an even cut, since one begun from outliers peels off a few points at a time. */
function halves(cell: Cell): Cell[] {
  const step = Math.ceil(cell.points.length / sampled);
  const sample = step === 1 ? cell : cellOf(cell.points.filter((_, at) => at % step === 0));
  let parts = cut(sample, (_, at) => at < sample.points.length / 2) as [Cell, Cell];
  for (let round = 0; round < rounds; round++) parts = cut(sample, nearerFirst(parts)) ?? parts;
  if (step === 1) return parts;
  return cut(cell, nearerFirst(parts)) ?? (cut(cell, (_, at) => at < cell.points.length / 2) as Cell[]);
}

function nearerFirst([first, second]: [Cell, Cell]): (point: Point) => boolean {
  const direction = first.mean.map((value, at) => value - (second.mean[at] as number));
  const boundary = (similarity(first.mean, direction) + similarity(second.mean, direction)) / 2;
  return ({ vector }) => similarity(vector, direction) > boundary;
}

/** Nothing where one side would be empty. The larger side's mean follows from the other two. */
function cut(
  { points, mean }: Cell,
  isFirst: (point: Point, at: number) => boolean,
): [Cell, Cell] | undefined {
  const sides: [Point[], Point[]] = [[], []];
  for (const [at, point] of points.entries()) sides[isFirst(point, at) ? 0 : 1].push(point);
  const [few, many] = sides.sort((a, b) => a.length - b.length);
  if (few.length === 0) return undefined;
  const small = cellOf(few);
  const ratio = few.length / many.length;
  return [
    small,
    cellOf(
      many,
      mean.map((value, at) => value + (value - (small.mean[at] as number)) * ratio),
    ),
  ];
}
