import { best } from '../../core/lists.js';
import { type Cell, cellsOf } from './cells.js';
import { merged } from './merge.js';
import { similarity } from './similarity.js';

const fewestCells = 384;
const neighbours = 6;

/**
 * Sorts vectors of length 1 into at most `most` groups, and fewer where they are of fewer kinds. Each group is
 * a list of rising indices, and the largest comes first. Equal vectors stay together and count once, so a
 * common kind does not crowd out a rare one. The order of the vectors plays no part.
 */
export function groups(vectors: readonly Float32Array[], { most }: { most: number }): number[][] {
  const cells = cellsOf(vectors, Math.max(fewestCells, 2 * most));
  const centres = merged(cells, most).map(({ mean }) => ({
    mean,
    offset: similarity(mean, mean) / 2,
    indices: [] as number[],
  }));
  type Centre = (typeof centres)[number];
  const closeness = (vector: Float32Array, { mean, offset }: Centre): number =>
    similarity(vector, mean) - offset;
  const around = (cell: Cell): Centre[] =>
    centres
      .map((centre) => ({ centre, close: closeness(cell.mean, centre) }))
      .sort((a, b) => b.close - a.close)
      .slice(0, neighbours)
      .map(({ centre }) => centre);

  // A cell may straddle a border, so each of its points chooses for itself.
  for (const cell of cells) {
    const choices = around(cell);
    for (const { vector, indices } of cell.points) {
      const chosen = best(choices, (centre) => closeness(vector, centre)) as Centre;
      for (const index of indices) chosen.indices.push(index);
    }
  }
  return centres
    .map(({ indices }) => indices.sort((a, b) => a - b))
    .filter((indices) => indices.length > 0)
    .sort((a, b) => b.length - a.length || (a[0] as number) - (b[0] as number));
}
