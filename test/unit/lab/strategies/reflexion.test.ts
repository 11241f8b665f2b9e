import { describe, expect, test } from 'vitest';
import {
  type Context,
  direct,
  type Event,
  exactMatch,
  modelJudge,
  Outage,
  reflexion,
  retry,
  scriptedModel,
  warming,
} from '../../../../src/index.js';
import { scratchStore } from '../../../support/scratch.js';

const task = { id: 'sum', input: 'What is 17 + 25?' };
const evaluator = exactMatch('42');

/** An agent that always fails, and keeps what it was told. */
function dunce() {
  const told: Context[] = [];
  return { told, actor: (_task: unknown, context: Context) => `guess number ${told.push(context)}` };
}
const notes = () => scriptedModel(['Note one.', 'Note two.', 'Note three.', 'Note four.']);

test('retries with the reflection in view, and stops at the first pass', async () => {
  const model = notes();
  const outcome = await reflexion({
    actor: (_task, { advice }) => (advice ? '42' : '32'),
    evaluator,
    model,
    maxTrials: 5,
  })(task);
  expect(outcome).toMatchObject({ output: '42', verdict: { passed: true } });
  expect(outcome.trials.map(({ reflection }) => reflection?.text)).toEqual(['Note one.', undefined]);
  const prompt = JSON.stringify(model.requests);
  expect(prompt).toContain('assistant: 32');
  expect(prompt).not.toContain('42');
});

test('memory keeps the newest reflections, and the last failure costs none', async () => {
  const [{ actor, told }, model] = [dunce(), notes()];
  await reflexion({ actor, evaluator, model, maxTrials: 4, memory: 2 })(task);
  expect(told.at(-1)?.advice.match(/Note \w+/g)).toEqual(['Note two', 'Note three']);
  expect(model.requests).toHaveLength(3);
});

test.each([
  ['nothing', []],
  ['last-attempt', ['guess number 2']],
  ['reflections', ['Note one', 'Note two']],
  ['both', ['guess number 2', 'Note one', 'Note two']],
] as const)('carrying %s tells the third trial %j', async (carry, expected) => {
  const { actor, told } = dunce();
  await reflexion({ actor, evaluator, model: notes(), carry })(task);
  expect(told[2]?.advice.match(/guess number \d|Note \w+/g) ?? []).toEqual(expected);
});

test('retry samples afresh, and warming climbs to 0.5', async () => {
  const [cold, warm] = [dunce(), dunce()];
  await retry({ actor: cold.actor, evaluator })(task);
  await warming({ actor: warm.actor, evaluator })(task);
  expect(cold.told.map(({ temperature }) => temperature)).toEqual([undefined, 0.7, 0.7]);
  expect(warm.told.map(({ temperature }) => temperature)).toEqual([undefined, 0.25, 0.5]);
});

test('strategies nest, and every attempt has a path of its own', async () => {
  const { actor, told } = dunce();
  await reflexion({
    actor: retry({ actor, evaluator, maxTrials: 2 }),
    evaluator,
    model: notes(),
    maxTrials: 2,
  })(task);
  expect(new Set(told.map(({ path }) => path.join())).size).toBe(4);
  expect(told.map(({ advice }) => advice.includes('Note one'))).toEqual([false, false, true, true]);
});

test("a store carries a task's reflections to a later call, and to no other task", async () => {
  const store = await scratchStore();
  await reflexion({ actor: dunce().actor, evaluator, model: notes(), store, maxTrials: 2 })(task);
  const { actor, told } = dunce();
  const later = reflexion({ actor, evaluator, model: notes(), store, maxTrials: 1 });
  await later(task);
  await later({ input: 'Something else' });
  expect(told.map(({ advice }) => advice.includes('Note one'))).toEqual([true, false]);
});

test('an unknown verdict ends the loop with no reflection', async () => {
  const { trials } = await reflexion({
    actor: () => '',
    evaluator: () => ({ passed: null }),
    model: scriptedModel([]),
  })(task);
  expect(trials).toHaveLength(1);
});

test('a reflection that is cut off twice is dropped by name, and the loop goes on', async () => {
  const events: Event[] = [];
  const model = scriptedModel(() => ({ text: 'I should', finish: 'length' }));
  const { trials } = await reflexion({ actor: dunce().actor, evaluator, model, maxTrials: 2 })(task, {
    emit: (event) => events.push(event),
  });
  expect(trials.map(({ reflection }) => reflection)).toEqual([undefined, undefined]);
  expect(events).toContainEqual(
    expect.objectContaining({ type: 'item_dropped', item: 'a reflection on task sum' }),
  );
});

test.each([
  ['writer', 1],
  ['critic', 0],
])('with "%s" as the only judge of "writer", it warns %i times', async (name, count) => {
  const events: Event[] = [];
  const actor = direct({ model: scriptedModel(() => '32', { name: 'writer' }) });
  const judge = scriptedModel(() => '{"reason":"It is wrong.","verdict":"fail"}', { name });
  await retry({ actor, evaluator: modelJudge({ model: judge }) })(task, {
    emit: (event) => events.push(event),
  });
  expect(events.filter(({ type }) => type === 'warning')).toHaveLength(count);
});

describe("what the user's agent throws", () => {
  const throwing = (error: unknown, model = notes()) =>
    reflexion({ actor: () => Promise.reject(error), evaluator: () => true, model, maxTrials: 2 });

  test.each([new TypeError('x is undefined'), Object.assign(new Error('exit 1'), { status: 1 }), 'a string'])(
    'is a failed attempt: %s',
    async (error) => {
      const { trials, verdict } = await throwing(error)(task);
      expect(trials).toHaveLength(2);
      expect(verdict).toMatchObject({ passed: false, feedback: expect.stringContaining('The agent threw') });
    },
  );

  test.each([
    [Object.assign(new Error('slow down'), { status: 429 }), 'throttled'],
    [Object.assign(new Error('pay up'), { status: 429, code: 'insufficient_quota' }), 'quota'],
    [Object.assign(new Error('gave up'), { lastError: { statusCode: 529 } }), 'overloaded'],
    [new TypeError('fetch failed', { cause: { code: 'ECONNREFUSED' } }), 'unreachable'],
    [new TypeError('fetch failed', { cause: { code: 'EHOSTUNREACH' } }), 'unreachable'],
    [new Error('400 Your credit balance is too low to access the Anthropic API.'), 'quota'],
    [Object.assign(new Error('API key not valid.'), { status: 400 }), 'rejected'],
    [Object.assign(new Error('No such model.'), { status: 404, code: 'model_not_found' }), 'rejected'],
    [Object.assign(new Error('No key.'), { name: 'AI_LoadAPIKeyError' }), 'rejected'],
    [Object.assign(new Error('Server busy.'), { status_code: 503 }), 'overloaded'],
    [new DOMException('too slow', 'TimeoutError'), 'timeout'],
  ])('is an outage that teaches nothing: %s', async (error, kind) => {
    const model = notes();
    const thrown = await throwing(error, model)(task).catch((outage) => outage);
    expect(thrown).toBeInstanceOf(Outage);
    expect(thrown.kind).toBe(kind);
    expect(model.requests).toEqual([]);
  });

  test('is no failure once a person has pressed stop', async () => {
    const stop = new AbortController();
    const actor = () => {
      stop.abort(new Error('Stopped'));
      throw new Error('socket closed');
    };
    await expect(
      reflexion({ actor, evaluator, model: scriptedModel([]) })(task, { signal: stop.signal }),
    ).rejects.toThrow('Stopped');
  });
});
