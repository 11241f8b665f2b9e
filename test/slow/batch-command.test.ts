import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answerLine, requestFiles, requestsIn, saveReplies } from '../support/batch-files.js';
import { unrepeat } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const tasks = ['France', 'Peru', 'Chile', 'Kenya', 'Japan']
  .map((land) => JSON.stringify({ id: land, input: `Name ${land}.`, expected: land }))
  .join('\n');
const run = ['run', 'tasks.jsonl', '--actor', 'direct', '--trials', '1'];

test('a command waits, says what to send, and goes on from the replies', async () => {
  const folder = scratch({ 'tasks.jsonl': tasks });
  const batch = join(folder, 'out');
  const command = () => unrepeat(folder, [...run, '--model', 'batch:out', '--json']);
  for (const { status, json, stderr } of [await command(), await command()]) {
    expect([status, json.waiting]).toEqual([1, 5]);
    expect(stderr).toMatch(/Text from your runs goes to request files in .*out/);
    expect(stderr).toMatch(/Send out.requests-1.jsonl .* as out.replies-1.jsonl/);
  }
  expect(requestFiles(batch)).toEqual(['requests-1.jsonl']);

  const answer = ({ custom_id, body }) =>
    answerLine(custom_id, /Name (\w+)/.exec(body.messages.at(-1).content)[1]);
  saveReplies(batch, 'replies-1.jsonl', requestsIn(batch, 1).map(answer));
  const { status, json } = await command();
  expect([status, json.waiting, json.modelCalls]).toEqual([0, undefined, 5]);
});

test('nothing is written for an untrusted config file, or for workers', async () => {
  const folder = scratch({ 'tasks.jsonl': tasks });
  const onWorkers = await unrepeat(folder, [...run, '--model', 'batch:out', '--temporal', 'never-used']);
  expect([onWorkers.status, onWorkers.stderr]).toEqual([2, expect.stringContaining('Leave out --temporal')]);
  writeFileSync(join(folder, 'unrepeat.config.json'), '{ "model": "batch:out" }');
  const untrusted = await unrepeat(folder, run);
  expect([untrusted.status, untrusted.stderr]).toEqual([2, expect.stringContaining('is not trusted')]);
  expect(existsSync(join(folder, 'out'))).toBe(false);
});
