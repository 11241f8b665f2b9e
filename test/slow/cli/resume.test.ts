import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { servedModel, unrepeat } from '../../support/cli.js';
import type { Body } from '../../support/model-server.js';
import { collect, scratch, scratchStore } from '../../support/scratch.js';

/** Refunds are real: each appends to a file. With DIE set, the process is killed in the middle of that one. */
const desk = `
import { appendFileSync } from 'node:fs';
export const tasks = ['a', 'b', 'c'].map((input) => ({ id: input, input }));
export const evaluator = (trajectory, { state }) => state.noted;
export function environment() {
  let noted = false;
  const tool = (name, effect, run) => ({ name, effect, run, description: name, parameters: { type: 'object' } });
  return {
    state: () => ({ noted }),
    tools: [
      tool('note', 'write', () => { noted = true; return Math.random(); }),
      tool('refund', 'external', ({ order }) => {
        appendFileSync('refunds.txt', order);
        if (process.env.DIE === order) process.kill(process.pid, 'SIGKILL');
      }),
    ],
  };
}`;

const turnOf = ({ messages }: Body) => `${messages[0].content}${(messages.length - 1) / 2}`;
const clerk = (body: Body) =>
  [
    { calls: [{ name: 'note', arguments: {} }] },
    { calls: [{ name: 'refund', arguments: { order: body.messages[0].content } }] },
  ][(body.messages.length - 1) / 2] ?? 'Refunded.';

test.each([
  ['SIGKILL', null],
  ['SIGINT', 130],
] as const)(
  'after %s, a run resumes with no journalled call or side effect repeated',
  async (signal, status) => {
    const folder = scratch({ 'desk.mjs': desk });
    const model = await servedModel((body, number) => {
      if (number !== 6) return clerk(body);
      first.child.kill(signal);
      return 'hang';
    });
    const args = ['run', 'desk.mjs', ...model.flags, '--json'];
    const first = unrepeat(folder, args);
    expect((await first).status).toBe(status);

    const { json } = await unrepeat(folder, args);
    expect(json).toMatchObject({
      total: 3,
      passed: 3,
      errors: 0,
      modelCalls: 4,
      spent: { actor: { calls: 9 } },
    });
    // Only b2, which was in flight, is sent twice.
    expect(model.requests.map(turnOf).join(' ')).toBe('a0 a1 a2 b0 b1 b2 b2 c0 c1 c2');
    expect(readFileSync(join(folder, 'refunds.txt'), 'utf8')).toBe('abc');
  },
);

test('a side effect whose outcome is unknown stops the run until a person settles it', async () => {
  const folder = scratch({ 'desk.mjs': desk });
  const args = ['run', 'desk.mjs', ...(await servedModel(clerk)).flags, '--json'];
  await unrepeat(folder, args, { env: { DIE: 'b' } });

  const asked = await unrepeat(folder, args);
  expect(asked.status).toBe(1);
  expect(asked.json.stopped).toMatch(/refund\(\{"order":"b"\}\) in task b.*--assume done/);
  expect((await unrepeat(folder, [...args, '--assume', 'done'])).json.passed).toBe(3);
  expect(readFileSync(join(folder, 'refunds.txt'), 'utf8')).toBe('abc');
});

test('a 429, a 500 and a hung connection make no verdict, reflection or lesson', async () => {
  const folder = scratch();
  const outages = [{ status: 429 }, { status: 500 }, 'hang'];
  const model = await servedModel((_body, number) => outages[number - 1] ?? 'No.');
  const args = ['run', 'house-rules', '--limit', '5', '--concurrency', '1', ...model.flags, '--json'];

  const { status, json } = await unrepeat(folder, [...args, '--retries', '0', '--timeout', '1']);
  expect(status).toBe(1);
  expect(json).toMatchObject({
    total: 5,
    passed: 0,
    errors: 5,
    stopped: expect.stringContaining('unavailable 3 times in a row'),
  });
  expect(model.requests).toHaveLength(3);
  expect((await unrepeat(folder, ['learn', '--json'])).json.lessons ?? []).toEqual([]);

  const store = await scratchStore({ location: join(folder, '.unrepeat/store.db') });
  expect(await collect(store.traces.read())).toEqual([]);
  expect(await store.lessons.list()).toEqual([]);
  for (const [at, { messages }] of model.requests.entries()) {
    expect(await store.reflections.latest({ id: `test-${at + 1}`, input: messages[1].content }, 9)).toEqual(
      [],
    );
  }
  expect((await unrepeat(folder, args)).json).toMatchObject({ job: json.job, errors: 0 });
});

test('a cap stops the run before it is passed, and a higher one goes on from there', async () => {
  const tasks = Array.from({ length: 12 }, (_, n) =>
    JSON.stringify({ input: `Say yes, ${n}`, expected: 'yes' }),
  );
  const folder = scratch({ 'tasks.jsonl': tasks.join('\n') });
  const model = await servedModel(() => ({ text: 'Yes.', usage: { inputTokens: 10, outputTokens: 490 } }));
  const run = (cap: string) =>
    unrepeat(folder, ['run', 'tasks.jsonl', ...model.flags, '--max-tokens', cap, '--json']);

  const stopped = await run('3000');
  expect(stopped.status).toBe(1);
  expect(stopped.json.stopped).toContain('--max-tokens 3000');
  expect(model.requests).toHaveLength(4);
  expect((await run('30000')).json).toMatchObject({ passed: 12, modelCalls: 8 });
});
