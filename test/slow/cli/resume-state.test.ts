import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { servedModel, unrepeat } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';

const office = `
import { appendFileSync } from 'node:fs';
export const tasks = [{ id: 'a', input: 'Send the invoice.' }];
export const evaluator = (_, { state }) => state.sent;
export function environment() {
  const state = { sent: false };
  function run() {
    appendFileSync('sent.txt', 'sent');
    return (state.sent = true);
  }
  const parameters = { type: 'object' };
  return { state: () => state, tools: [{ name: 'send', description: 'Sends it.', effect: 'external', parameters, run }] };
}`;

test('after a kill, an attempt whose external call set the state passes as the clean run does', async () => {
  const folder = scratch({ 'office.mjs': office });
  const model = await servedModel((_body, number) => {
    if (number === 1) return { calls: [{ name: 'send', arguments: {} }] };
    if (number > 2) return 'Sent.';
    first.child.kill('SIGKILL');
    return 'hang';
  });
  const args = ['run', 'office.mjs', ...model.flags, '--json'];
  const first = unrepeat(folder, args);
  await first;

  expect((await unrepeat(folder, args)).json.results).toMatchObject([{ passed: true, checks: [true] }]);
  expect(readFileSync(join(folder, 'sent.txt'), 'utf8')).toBe('sent');
});
