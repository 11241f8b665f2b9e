import { best } from '../../core/lists.js';
import type { Store } from '../../core/store.js';
import type { Party } from '../../core/taxonomy.js';
import { copiedFrom } from '../common-text/copied.js';
import { leftOut } from '../common-text/token.js';
import { commonWording } from '../common-text/wording.js';
import type { ModelContext } from '../model/context.js';
import { type Proposal, proposeTypes } from '../taxonomy/propose.js';
import { tracesOf } from '../traces-of.js';
import type { Grouping } from './ask.js';

/** Adds the new types to the taxonomy, in common words, and gives each run's cause its type. */
export async function recordGrouping(grouping: Grouping, { store, commonText }: ModelContext): Promise<void> {
  const filled = grouping.filter(({ runs }) => runs.length > 0);
  const known = new Set((await store.taxonomy.types()).map(({ name }) => name));
  const proposals: Proposal[] = [];
  for (const { name, definition, runs } of filled) {
    const evidence = await tracesOf(store, runs);
    const copiedIn = copiedFrom(evidence, await commonText(evidence));
    const fallback = `A cause that only few users met (${runs[0]?.slice(0, 6)})`;
    proposals.push({
      name: known.has(name) ? name : (commonWording(name, copiedIn(name)) ?? fallback),
      definition: leftOut(definition, copiedIn(definition)),
      atFault: await usualParty(store, runs),
    });
  }
  const types = await proposeTypes(store, proposals);
  const pairs = filled.flatMap(({ runs }, at) => runs.map((id) => [id, types[at]?.id] as const));
  // A run that the model gave to two types stays with the first.
  await assignTypes(store, new Map(pairs.toReversed()));
}

async function usualParty(store: Store, runs: readonly string[]): Promise<Party | undefined> {
  const named = (await store.taxonomy.diagnoses(runs)).flatMap(({ faults }) => faults[0]?.atFault ?? []);
  return best(new Set(named), (party) => named.filter((other) => other === party).length);
}

/** By run. */
export async function assignTypes(
  store: Store,
  types: ReadonlyMap<string, string | undefined>,
): Promise<void> {
  const read = (await store.taxonomy.diagnoses([...types.keys()])).filter(({ author }) => author === 'model');
  await store.taxonomy.saveDiagnoses(
    read.map((diagnosis) => ({
      ...diagnosis,
      faults: diagnosis.faults.map((fault) => ({ ...fault, type: types.get(diagnosis.trajectory) })),
    })),
  );
}
