import { catchUp } from '../src/browse/catch-up.js';
import type { Store } from '../src/core/store.js';
import { numbered, type Trace } from '../src/core/trial.js';
import { openStore } from '../src/platform/store/open-store.js';

const [start, span] = [Date.now() - 90 * 86_400_000, 90 * 86_400_000];
const [batch, types] = [1000, 40];
const things = 'chain saddle helmet pedal tyre brake lamp pump basket lock'.split(' ');

const fails = (at: number): boolean => at % 7 < 3;
/** The first types are the commonest. */
const typeOf = (at: number): string => `type-${Math.floor(types * (((at * 7919) % 1009) / 1009) ** 2)}`;

/** One of four trials of a task. The runs are spread evenly over 90 days, however many they are. */
function run(at: number, of: number): Trace {
  const [order, thing] = [100_000 + (at >> 2), things[(at >> 2) % things.length]];
  const input = `Please refund the ${thing} of order ${order}, as it came broken.`;
  const steps = numbered([
    { role: 'user', text: input },
    {
      role: 'assistant',
      text: '',
      calls: [{ id: 'a', name: 'refund_order', arguments: { order, cents: at % 9000 } }],
    },
    {
      role: 'tool',
      text: fails(at) ? 'Error: no such amount.' : 'Done.',
      result: { callId: 'a', name: 'refund_order' },
    },
    { role: 'assistant', text: `The ${thing} has been refunded.` },
  ]).map((step) => ({ ...step, at: new Date(start + (span * at) / of).toISOString() }));
  return {
    source: { format: 'bench', collection: 'bench', trial: at % 4 },
    trajectory: {
      task: { id: `${at >> 2}`, input },
      steps,
      output: '',
      model: `model-${at % 3}`,
      tags: [`shop-${at % 5}`],
    },
    verdict: { passed: !fails(at), judge: 'oracle' },
  };
}

/** A store with diagnosed runs, lessons under a holdout, a proof and a training. Gives the seconds that its parts took. */
export async function busyStore(
  location: string,
  runs: number,
): Promise<{ importing: number; indexing: number }> {
  const store = await openStore({ location, blocking: true });
  const ids = Array.from({ length: types }, (_, at) => `type-${at}`);
  await store.taxonomy.saveTypes(ids.map((id) => ({ id, name: `Mistake ${id}`, definition: 'A mistake.' })));
  const began = performance.now();
  let cited: string[] = [];
  for (let from = 0; from < runs; from += batch) {
    const added = await store.traces.add(Array.from({ length: batch }, (_, at) => run(from + at, runs)));
    const diagnoses = added.flatMap(({ id }, at) => {
      const faults = [from + at, 3 * (from + at)].map((seed) => ({
        step: 1,
        type: typeOf(seed),
        reason: 'The amount is wrong.',
      }));
      return fails(from + at) ? { trajectory: id, author: 'code' as const, faults } : [];
    });
    await store.taxonomy.saveDiagnoses(diagnoses);
    cited = diagnoses.slice(0, 6).map(({ trajectory }) => trajectory);
    for (const [at, { id }] of added.slice(0, 20).entries())
      await store.lessons.expose(id, [
        { lesson: 'lesson-0', version: 1, shown: at % 2 === 0, probability: 0.5 },
      ]);
  }
  await addFindings(store, ids, cited);
  const imported = performance.now();
  await catchUp(store);
  await store.close();
  return { importing: (imported - began) / 1000, indexing: (performance.now() - imported) / 1000 };
}

async function addFindings(store: Store, ids: readonly string[], cited: readonly string[]): Promise<void> {
  const evidence = cited.map((trajectory) => ({ trajectory, step: 1 }));
  for (const [at, type] of ids.entries())
    await store.lessons.add(`lesson-${at}`, {
      rule: `Mind ${type}.`,
      type,
      evidence,
      author: 'code',
      status: 'active',
    });
  const [sides, outline] = [
    { with: 0, without: 0 },
    { shared: [], others: 0 },
  ];
  await store.proofs.put({
    ...{
      id: 'proof',
      way: 'live',
      lessons: [{ id: 'lesson-0', version: 1 }],
      at: new Date(start).toISOString(),
    },
    ...{ decision: 'open', lift: { difference: 0, low: -1, high: 1 }, p: 1, needed: null, bias: 'none' },
    ...{ passed: sides, outcomes: sides, missing: sides, ifMissing: { low: 0, high: 0 } },
    setUp: { models: [], prompt: outline, tools: outline },
  });
  const job = await store.jobs.open('train', {});
  await store.experiments.put(job.id, 'plan', { kind: 'train', name: 'bench', base: 'none' });
  for (let step = 1; step <= 200; step++)
    await store.experiments.put(job.id, `loss ${step}`, { loss: { step, steps: 200, loss: 1 / step } });
  await job.close('finished');
}
