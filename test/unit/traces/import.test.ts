import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import type { Store } from '../../../src/core/store.js';
import { importTraces } from '../../../src/traces/import.js';
import { readTraces } from '../../../src/traces/read-traces.js';
import { unrepeat } from '../../support/cli.js';
import { collect, scratch, scratchStore } from '../../support/scratch.js';
import { outline } from '../../support/traces.js';
import { asked, chat, claudeLine, fixtures, lines, modelSpan, sorry } from './fixtures/index.js';
import { fileOf } from './support.js';

const add = (store: Store, ...records: unknown[]) =>
  importTraces(store, readTraces(fileOf(lines(...records))));
const stored = (store: Store) => collect(store.traces.read());

test('importing twice adds nothing, in any format', async () => {
  const store = await scratchStore();
  const files = Object.values(fixtures).map(([records]) => fileOf(lines(...records)));
  for (const file of files) await importTraces(store, readTraces(file));
  const before = await stored(store);
  for (const file of files)
    expect(await importTraces(store, readTraces(file))).toMatchObject({
      trajectories: 1,
      added: 0,
      updated: 0,
    });
  expect(await stored(store)).toEqual(before);
});

test.each(['bare messages', 'Claude Code', 'Codex', 'codex exec', 'ATIF 2'])(
  '%s updates as it grows',
  async (name) => {
    const [records, steps] = fixtures[name]!;
    const store = await scratchStore();
    for (const count of records.keys()) await add(store, ...records.slice(0, count + 1));
    await add(store, ...records.slice(0, -1));
    expect((await stored(store)).map(outline)).toEqual([steps]);
  },
);

test('an older copy does not take back the outcome of a run that has grown', async () => {
  const store = await scratchStore();
  const early = { id: 'a', messages: chat.slice(0, 3), passed: false };
  await add(store, early);
  expect(await add(store, { id: 'a', messages: chat, passed: true })).toMatchObject({ added: 0, updated: 1 });
  await add(store, early);
  expect(await store.traces.count()).toEqual({ passed: 1, failed: 0, unknown: 0 });
});

test('outcomes can be given to runs that are already stored', async () => {
  const [store, file] = [await scratchStore(), fileOf(lines({ messages: chat, quality: 0 }))];
  await importTraces(store, readTraces(file));
  expect(await importTraces(store, readTraces(file, { passIf: 'quality > 0' }))).toMatchObject({ added: 0 });
  expect(await store.traces.count()).toEqual({ passed: 0, failed: 1, unknown: 0 });
});

test.each(
  Object.entries({
    'a task and a trial': (reply: object) => [{ task_id: 1, trial: 0, traj: [asked, reply] }],
    'a conversation': (reply: object) =>
      [{ role: 'system', content: 'Be brief' }, asked, reply].map((message) => ({
        ...message,
        conversation_id: 1,
      })),
    'a trace and a span': (reply: object) => [modelSpan(1, [asked], reply)],
    'only their first words': (reply: object) => [{ messages: [asked, reply] }],
  }),
)('two files that share %s stay apart', async (_name, recordsWith) => {
  const [a, b] = [lines(...recordsWith(sorry)), lines(...recordsWith({ ...sorry, content: 'Lent' }))];
  const [together, apart] = [await scratchStore(), await scratchStore()];
  await importTraces(together, readTraces(scratch({ a, b })));
  for (const content of [a, b]) await importTraces(apart, readTraces(fileOf(content)));
  const outlines = async (store: Store) => (await stored(store)).map(outline).sort();
  expect((await outlines(apart)).map((steps) => steps.at(-1))).toEqual([
    'assistant: Lent',
    'assistant: Sorry',
  ]);
  expect(await outlines(together)).toEqual(await outlines(apart));
});

test('a sub-agent is no run, whether or not its caller comes in the same import', async () => {
  const called = claudeLine(1, 'user', asked, { isSidechain: true, agentId: 'x' });
  const store = await scratchStore();
  expect(await add(store, claudeLine(0, 'user', asked), called)).toMatchObject({
    trajectories: 1,
    subAgents: 1,
  });
  expect(await add(store, called)).toMatchObject({ trajectories: 0, subAgents: 1, added: 0 });
});

describe('the command line', () => {
  test('imports standard input and files, and exports no secret and no path but those named', async () => {
    const key = `sk-${'a1'.repeat(20)}`;
    const folder = scratch({
      'runs.jsonl': lines({ id: 'b', messages: chat }),
      'side.csv': 'id,outcome\nb,fail',
    });
    const input = `${lines({ messages: [{ role: 'user', content: `${key} ada@a.test` }] })}{"mess`;
    const flags = ['--outcomes', 'side.csv', '--redact', 'emails', '--json'];
    const imported = await unrepeat(folder, ['import', '-', '*.jsonl', ...flags], { input });
    expect(imported.status).toBe(0);
    expect(imported.json).toMatchObject({
      ...{ trajectories: 2, userMessages: 2, assistantTurns: 2, toolCalls: 1 },
      ...{ passed: 0, failed: 1, unknown: 1, added: 2, skipped: [{ file: '-', line: 2 }] },
    });
    const onDisk = readdirSync(join(folder, '.unrepeat'))
      .map((name) => readFileSync(join(folder, '.unrepeat', name), 'latin1'))
      .join('');
    expect(onDisk).toContain('[redacted]');
    expect(onDisk).not.toContain(key);

    await unrepeat(folder, ['export', '--out', 'all.gz']);
    const exported = gunzipSync(readFileSync(join(folder, 'all.gz'))).toString();
    expect(exported).toContain('[redacted] [email 1]');
    expect(exported).toContain('"file":"runs.jsonl"');
    expect(exported).not.toContain(folder);
  });

  test('refuses a kind to redact that it does not know, before it reads', async () => {
    await expect(collect(readTraces('nowhere', { redact: ['email'] }))).rejects.toThrow("such as ['emails'");
  });

  test('exits with 1 when nothing is read, and with 2 on a bad rule', async () => {
    const folder = scratch({ 'a.json': '{"a":1}' });
    const nothing = await unrepeat(folder, ['import', 'a.json', '--json']);
    expect(nothing).toMatchObject({
      status: 1,
      json: { trajectories: 0, skipped: [{ file: 'a.json', line: 1 }] },
    });
    expect(nothing.stderr).toContain('no known format');
    expect((await unrepeat(folder, ['import', 'a.json', '--pass-if', 'a >'])).status).toBe(2);
  });
});
