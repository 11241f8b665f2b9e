import { type Scope, within } from '../../../core/scope.js';
import { type Change, changed, type Edit, type Identity } from '../edit.js';
import type { EditStatus } from '../log.js';
import { type Proposer, type Skip, screened, type Trouble } from '../propose.js';

export interface Round {
  /** A `proposed` one was only shown. */
  edits: (Edit & { status: EditStatus | 'proposed' })[];
  /** Types for which nothing was changed. */
  skipped: (Skip & Pick<Trouble, 'evidence'> & { type: string })[];
}

/** Each proposal sees the edits before it, which are made to `identity`. */
export async function round(
  identity: Identity,
  troubles: readonly Trouble[],
  propose: Proposer,
  { refused = [], waits = () => false }: { refused?: readonly Change[]; waits?(edit: Edit): boolean },
  scope: Scope,
): Promise<Round> {
  const { edits, skipped }: Round = { edits: [], skipped: [] };
  for (const [at, trouble] of troubles.entries()) {
    const skip = (why: Skip) => skipped.push({ type: trouble.type.name, ...why, evidence: trouble.evidence });
    scope.emit({ type: 'progress', label: 'types', done: at, total: troubles.length });
    const proposal = await propose(identity, trouble, within(scope, `type:${trouble.type.id}`));
    if ('outcome' in proposal) {
      skip(proposal);
      continue;
    }
    const edit = screened(proposal, identity, trouble, [...refused, ...edits.filter(waits)]);
    if (typeof edit === 'string') {
      skip({ reason: edit, outcome: 'decided' });
      continue;
    }
    const next = changed(identity[edit.file] ?? '', edit);
    if (next) {
      // A later edit must not build on one that a person may yet decline.
      if (!waits(edit)) identity[edit.file] = next.text;
      edits.push({ ...edit, status: 'proposed' });
    } else skip({ reason: 'The edit could not be placed in the file.', outcome: 'open' });
  }
  return { edits, skipped };
}
