import type { Executor } from '../../core/executor.js';
import type { Store } from '../../core/store.js';
import type { FailureType } from '../../core/taxonomy.js';
import type { CommonTextFor } from '../common-text/index.js';
import type { TypeTally } from '../diagnose/tally.js';
import type { FindingType } from '../examine/detector.js';
import { lastResult } from '../last-result.js';
import { tracesOf } from '../traces-of.js';
import { withCommonName } from './type-name.js';

interface Unnamed {
  type: FindingType;
  /** Some runs that show it. */
  runs: string[];
  isBlamed: boolean;
}

export type GroupUnits = {
  name(types: readonly Unnamed[]): Promise<FindingType[]>;
};

const runsForName = 12;

/** Code's findings come in types already. This names them, and adds those that were blamed to the taxonomy. */
export async function groupByCode(
  executor: Executor<GroupUnits>,
  tallies: readonly TypeTally[],
): Promise<TypeTally[]> {
  const unnamed = tallies.map(({ type, sightings, tasks }) => ({
    type,
    runs: sightings.slice(0, runsForName).map(({ trajectory }) => trajectory),
    isBlamed: tasks > 0,
  }));
  const [named = []] = await executor.map('name', [unnamed]);
  return tallies.map((tally, at) => ({ ...tally, type: named[at] ?? tally.type }));
}

export function groupUnits(store: Store, commonText: CommonTextFor): GroupUnits {
  const commonTextOf = lastResult(async (ids: string[]) => commonText(await tracesOf(store, ids)));
  return {
    async name(unnamed) {
      const types: FindingType[] = [];
      for (const { type, runs } of unnamed) types.push(withCommonName(type, await commonTextOf(runs)));
      await store.taxonomy.saveTypes(types.filter((_, at) => unnamed[at]?.isBlamed).map(asStored));
      return types;
    },
  };
}

export const asStored = ({ id, name, definition, blame }: FindingType): FailureType => ({
  id,
  name,
  definition,
  blame,
});
