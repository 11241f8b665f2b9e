import { fingerprint } from '../../core/json.js';
import type { Store } from '../../core/store.js';
import type { FailureType } from '../../core/taxonomy.js';
import { clipped } from '../../core/text.js';
import { redacted } from '../../platform/redaction/redact.js';
import { nameKey, nearDuplicate } from './likeness.js';
import { Taxonomy } from './taxonomy.js';

export type Proposal = Pick<FailureType, 'name' | 'definition' | 'blame' | 'atFault'>;

/** The id is readable, and comes from the first name alone, so every process derives the same one. */
export function newType(proposal: Proposal, author: FailureType['author']): FailureType {
  const name = clipped(redacted(proposal.name), 120);
  const key = nameKey(name);
  const words = key.match(/[a-z0-9]{1,16}/g)?.slice(0, 3) ?? ['type'];
  const id = [...words, fingerprint(key, 6)].join('-');
  return {
    id,
    name,
    definition: clipped(proposal.definition, 1000),
    blame: proposal.blame,
    atFault: proposal.atFault,
    author,
  };
}

/**
 * One current type for each of a model's proposals, in order: a near-duplicate that is already there,
 * left as it is, or else a new type. A name that was merged or renamed away leads to what it became.
 */
export async function proposeTypes(
  { taxonomy }: Pick<Store, 'taxonomy'>,
  proposals: readonly Proposal[],
): Promise<FailureType[]> {
  if (proposals.length === 0) return [];
  let ids: string[] = [];
  const types = await taxonomy.revise((stored) => {
    const known = [...stored];
    ids = proposals.map((proposal) => {
      const type = newType(proposal, 'model');
      const twin = known.find(({ id }) => id === type.id) ?? nearDuplicate(type, known);
      if (!twin) known.push(type);
      return (twin ?? type).id;
    });
    return { action: 'learn', types: known.slice(stored.length) };
  });
  const revised = new Taxonomy(types);
  return ids.map((id) => revised.type(id) as FailureType);
}
