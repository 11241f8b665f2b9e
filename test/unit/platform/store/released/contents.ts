import type { Store } from '../../../../../src/core/store.js';
import { collect } from '../../../../support/scratch.js';

/** All that a sample store holds, as a program reads it. */
export async function contentsOf(store: Store) {
  const traces = await collect(store.traces.read());
  const nearness = { limit: 3, floor: 0.5, statuses: ['active'] } as const;
  const job = await store.jobs.open('run', { sample: true });
  const journalled = await job.journal.read('key');
  await job.close('unfinished');
  const contents = {
    agents: await store.upkeep.agents(),
    traces,
    heads: await collect(store.traces.heads()),
    exposures: await Promise.all(traces.map(({ id }) => store.lessons.exposures(id))),
    types: await store.taxonomy.types(),
    taxonomyVersions: await store.taxonomy.history(),
    diagnoses: await store.taxonomy.diagnoses(),
    lessons: await store.lessons.history(),
    byWords: await store.lessons.search('refund', 5),
    byMeaning: await store.vectors.nearest('flat', Float32Array.of(0.6, 0.8), nearness),
    reflections: await store.reflections.search('refund', 5),
    proofs: await store.proofs.list(),
    conversation: await store.conversations.find({ id: 'ticket-1' }),
    spans: await store.spans.waiting(),
    experiments: await store.experiments.list({ limit: 5 }),
    job: { resumed: job.resumed, journalled },
    other: await collect(store.forAgent('other').traces.read()),
  };
  return JSON.parse(JSON.stringify(contents));
}
