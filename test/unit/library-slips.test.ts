import { expect, test } from 'vitest';
import {
  compare,
  exportTrainingData,
  importTraces,
  learn,
  liveEffects,
  openMemory,
  openStore,
  prove,
  recall,
  recallFetch,
  recallMiddleware,
  recallModel,
  reflect,
  train,
  UsageError,
} from '../../src/index.js';
import { collect, scratchStore } from '../support/scratch.js';
import { scratchMemory } from '../support/serving.js';

const asked = [{ role: 'user', content: 'Refund order 7' }];

test.each(
  Object.entries<(...given: never[]) => Promise<unknown>>({
    learn,
    prove,
    compare,
    liveEffects,
    reflect,
    train,
    importTraces,
    exportTrainingData,
  }),
)('%s says how to get the store that it was not given', async (name, call) => {
  for (const given of ['./traces', undefined, Promise.resolve({})])
    await expect(call(given as never, {} as never)).rejects.toThrow(
      `${name} takes a store first: \`await openStore()\``,
    );
});

test.each(
  Object.entries<(...given: never[]) => unknown>({ recall, recallFetch, recallMiddleware, recallModel }),
)('%s says how to get the memory that it was not given', (name, attach) => {
  for (const given of [{ agent: 'support' }, undefined, 'support'])
    expect(() => attach(given as never, {} as never)).toThrow(`${name} needs a memory as its first argument`);
});

test('a memory is enough for `learn`, and `prove` says how to get its store', async () => {
  const memory = scratchMemory({ store: ':memory:' });
  expect(await learn(memory)).toMatchObject({ trajectories: 0 });
  await expect(prove(memory as never, {})).rejects.toThrow('await memory.store()');
});

test('a replay asks for the model of the agent, and opens no job', async () => {
  const store = await scratchStore();
  await expect(prove(store, {})).rejects.toThrow(/A replay needs a model.*your agent uses/);
  expect(await store.upkeep.agents()).toEqual([]);
});

test('a memory refuses a kind that it would not redact, and warns of an option that it lacks', () => {
  for (const options of ['support', { redact: 'emails' }, { redact: ['email'] }])
    expect(() => openMemory(options as never)).toThrow(UsageError);
  expect(scratchMemory({ location: 'a.db' } as never).warnings).toEqual([
    expect.stringMatching(/no option "location".* Choose from: store, /),
  ]);
});

test('a store that is named in the wrong way is not taken for the default one', async () => {
  await expect(openStore('a.db' as never)).rejects.toThrow(/takes options.*location/);
  await expect(openStore({ store: 'a.db' } as never)).rejects.toThrow(/no option "store".*location/);
});

test('conversations with no id are not stored as one', async () => {
  const memory = scratchMemory({ store: ':memory:' });
  await memory.record(undefined as never, asked);
  expect(await memory.report(undefined as never, { passed: false })).toBe(false);
  expect(await collect((await memory.store()).traces.read())).toEqual([]);
  expect(memory.warnings).toEqual([
    expect.stringContaining('`record` needs'),
    expect.stringContaining('`report` needs'),
  ]);
});

test('an outcome keeps arguments that come as JSON text, and no unknown judge', async () => {
  const memory = scratchMemory({ store: ':memory:' });
  await memory.record('7', asked);
  const reference = { calls: [{ name: 'refund', arguments: '{"order":7}' }] };
  await memory.report('7', { passed: false, judge: 'human' as never, reference });
  expect(await collect((await memory.store()).traces.read())).toMatchObject([
    { verdict: { passed: false, judge: 'tool' }, reference: { calls: [{ arguments: { order: 7 } }] } },
  ]);
  expect(memory.warnings).toEqual([expect.stringContaining('oracle, tool, model, person')]);
});
