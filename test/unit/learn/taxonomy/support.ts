import type { Store } from '../../../../src/core/store.js';
import { census } from '../../../../src/learn/taxonomy/census.js';
import type { Sketch } from '../runs.js';

export const overcharge = (fee: number, rest: Partial<Sketch> = {}): Sketch => ({
  request: `Charge $${fee}`,
  made: [['charge', { cents: fee }]],
  right: [['charge', { cents: fee * 100 }]],
  ...rest,
});

export const refund = (request: string, rest: Partial<Sketch> = {}): Sketch => ({
  request,
  made: [['refund', { all: true }]],
  right: [],
  ...rest,
});

/** Failed runs by the name of their type. */
export async function countsIn(store: Store) {
  const { taxonomy, types } = await census(store);
  return Object.fromEntries([...types].map(([id, { count }]) => [taxonomy.type(id)!.name, count]));
}
