import { type FailureType, isSupported } from '../../core/taxonomy.js';
import type { ModelContext } from '../model/context.js';
import { accounts } from '../taxonomy/accounts.js';
import { readTaxonomy } from '../taxonomy/taxonomy.js';
import { assignTypes } from './record.js';

/** Failures in which the agent seems right. They are the owner's to settle, and give no lesson. */
const typesToSettle = {
  label: {
    id: 'agent-seems-right',
    name: 'The agent seems right, and the verdict wrong',
    definition: 'As far as the run shows, the agent did all that its prompt and the user required.',
    blame: 'reference',
    atFault: 'label',
    author: 'model',
  },
  user: {
    id: 'agent-went-by-the-user',
    name: 'The agent went by what the user said',
    definition: 'The user gave wrong facts, agreed to something else than they needed, or left too early.',
    blame: 'user',
    atFault: 'user',
    author: 'model',
  },
} as const satisfies Record<string, FailureType>;

const tokensPerCause = 140;
const mostAtOnce = 400;

/** Gives those causes their type that need no model for it, and lists the runs whose cause still has none. */
export async function ungroupedIn({ store, models }: ModelContext): Promise<string[][][]> {
  const open: string[] = [];
  const settled = new Map<string, FailureType>();
  for await (const { head, faults } of accounts(store, await readTaxonomy(store), { passed: false })) {
    const [cause] = faults;
    if (!cause || !isSupported(cause) || cause.type !== undefined) continue;
    if (cause.atFault === 'label' || cause.atFault === 'user')
      settled.set(head.id, typesToSettle[cause.atFault]);
    else open.push(head.id);
  }
  const needed = [...new Set(settled.values())];
  await store.taxonomy.revise((stored) => ({
    action: 'learn',
    types: needed.filter(({ id }) => !stored.some((type) => type.id === id)),
  }));
  await assignTypes(store, new Map([...settled].map(([id, type]) => [id, type.id])));

  const { contextSize, deferred } = models('reflector');
  const size = Math.max(4, Math.min(mostAtOnce, Math.floor(contextSize / 2.5 / tokensPerCause)));
  const lists = Array.from({ length: Math.ceil(open.length / size) }, (_, at) =>
    open.slice(at * size, (at + 1) * size),
  );
  // A list should see the types that those before it added, but each round of a batch can take a day.
  return deferred ? [lists] : lists.map((list) => [list]);
}
