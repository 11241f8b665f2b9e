import { expect, it } from 'vitest';
import { catchUp } from '../../../src/browse/catch-up.js';
import { runView } from '../../../src/browse/trajectories.js';
import { numbered } from '../../../src/core/trial.js';
import { scratchStore } from '../../support/scratch.js';

const at = (second?: number) => (second === undefined ? undefined : `2026-01-01T00:00:${10 + second}Z`);

/** Its nth call has the id `call-n`, and is made at step 2n + 1. */
function caller(calls, source = {}) {
  const turns = calls.flatMap(({ prompt = '', result = 'Done.', error, from, to }, n) => [
    {
      role: 'assistant',
      text: '',
      calls: [{ id: `call-${n}`, name: 'spawn', arguments: { prompt } }],
      at: at(from),
    },
    { role: 'tool', text: result, result: { callId: `call-${n}`, name: 'spawn', error }, at: at(to) },
  ]);
  const input = `Lead ${JSON.stringify(source)}`;
  const steps = numbered([{ role: 'user', text: input }, ...turns]);
  return {
    source: { format: 'test', id: 'lead', ...source },
    trajectory: { task: { input }, steps, output: '' },
  };
}

function helper(id: string, input: string, began?: number, source = {}) {
  const steps = numbered([
    { role: 'user', text: input, at: at(began) },
    { role: 'assistant', text: `I am ${id}.` },
  ]);
  return {
    source: { format: 'test', id, parent: 'lead', ...source },
    trajectory: { task: { input }, steps, output: '' },
  };
}

async function viewsOf(...traces) {
  const store = await scratchStore();
  const added = await store.traces.add(traces);
  await catchUp(store);
  return Promise.all(added.map(({ id }) => runView(store, id)));
}

const long = 'Read every file,\nand say what it does. '.repeat(20);

it.each([
  ["the call's id", [{}, {}], helper('call-1', 'Go')],
  ['its prompt', [{ prompt: 'Read' }, { prompt: long }], helper('h', long)],
  [
    'a prompt that was refused at first',
    [{ prompt: long, error: true }, { prompt: long }],
    helper('h', long),
  ],
  [
    'its id in a result',
    [{}, { result: 'Began a1b2c3d' }, { result: 'a1b2c3d is done' }],
    helper('a1b2c3d', 'Go'),
  ],
  [
    'the time',
    [
      { from: 0, to: 2 },
      { from: 3, to: 9 },
    ],
    helper('h', 'Go', 5),
  ],
])('a sub-agent and its call are tied both ways by %s', async (_, calls, started) => {
  const [lead, sub] = await viewsOf(caller(calls), started);
  const start = { step: 3, call: 'call-1' };
  expect(lead.subAgents).toMatchObject([{ id: sub.id, start }]);
  expect(sub.caller).toMatchObject({ id: lead.id, start });
});

it('two sub-agents with one prompt get a call each', async () => {
  const [lead] = await viewsOf(
    caller([{ prompt: long }, { prompt: long }]),
    helper('a', long, 1),
    helper('b', long, 2),
  );
  expect(lead.subAgents.map(({ start }) => start?.step)).toEqual([1, 3]);
});

it('names no call where none shows a sign, and no caller that is not stored', async () => {
  const [lead, sub, orphan] = await viewsOf(
    caller([{}]),
    helper('a', 'Go'),
    helper('b', 'Go', 1, { parent: 'gone' }),
  );
  expect(lead.subAgents).toMatchObject([{ id: sub.id, start: undefined }]);
  expect(sub.caller).toMatchObject({ id: lead.id, start: undefined });
  expect(orphan.caller).toBeUndefined();
});

it("a run that only shares its caller's id is not tied to a sub-agent", async () => {
  const [lead, other, sub] = await viewsOf(
    caller([{}], { file: 'a.json' }),
    caller([{ prompt: 'Other work' }], { file: 'b.json' }),
    helper('h', 'Go', 1, { file: 'a.json' }),
  );
  expect([sub.caller?.id, lead.subAgents.length, other.subAgents.length]).toEqual([lead.id, 1, 0]);
});
