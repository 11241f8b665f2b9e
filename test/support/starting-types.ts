import type { Store } from '../../src/core/store.js';
import type { FailureType } from '../../src/core/taxonomy.js';

const definitions = {
  'Policy violation':
    'The agent did something that its instructions forbid, or skipped something that they require.',
  'Missing information':
    'The agent acted or answered without a fact that it should have asked for or looked up.',
  'Invalid tool parameter': 'A tool was given an argument that is wrong, malformed, invented or left out.',
  'Budget breach': 'A cost or a quantity went past a limit that the user or the task set.',
  'Timing conflict': 'Dates, times or durations overlap, come in the wrong order or miss a stated window.',
  'Eligibility mismatch':
    'The agent granted what the person or record does not qualify for, or denied what it does.',
  'Location mismatch': 'The agent used a place other than the one that the request or an earlier step fixed.',
  'Unsupported request':
    'The agent attempted or promised something that its tools or its role cannot deliver.',
};

/** The general types that stores of format 1 were given. */
export const startingTypes: readonly FailureType[] = Object.entries(definitions).map(
  ([name, definition]) => ({
    id: name.toLowerCase().replaceAll(' ', '-'),
    name,
    definition,
    author: 'start',
  }),
);

/** Adds the starting types that are not there yet, unless the user has imported types of their own. */
export async function seedTaxonomy({ taxonomy }: Pick<Store, 'taxonomy'>): Promise<void> {
  const imports = (await taxonomy.history()).filter(({ action }) => action === 'import');
  if (imports.some(({ types }) => types.some(({ author, split }) => author === 'person' && !split))) return;
  await taxonomy.revise((types) => ({
    action: 'start',
    types: startingTypes.filter(({ id }) => !types.some((type) => type.id === id)),
  }));
}
