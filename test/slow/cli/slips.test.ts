import { mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { program } from '../../../src/cli/program.js';
import { paragraphs } from '../../../src/cli/views/page.js';
import { servedModel, unrepeat } from '../../support/cli.js';
import { scratch, scratchStore } from '../../support/scratch.js';

const ticket = {
  id: 'ticket-7',
  passed: false,
  messages: [
    { role: 'user', content: 'Refund order 7' },
    { role: 'assistant', content: 'No.' },
  ],
};

/** What the parser says against a line, or else the command that it would run. */
function parsed(line: string) {
  const root = program();
  let chosen = '';
  for (const group of root.commands) {
    group.configureOutput({ writeErr() {} });
    for (const command of group.commands)
      command.action(() => {
        chosen = command.name();
      });
  }
  try {
    root.parse(line.split(' '), { from: 'user' });
    return chosen;
  } catch (error) {
    return error.message;
  }
}

test.each([
  ['lessons aprove --all', /^lessons has no command "aprove"\. Choose from: list, approve, .*search/],
  ['lessons show 3f9a', /Try `unrepeat show`/],
  ['lessons --agent shop approve 3f9a', /^Put the flags last: unrepeat lessons approve/],
  ['train exprot data', /train has no command "exprot"/],
  ['lessons', /^list$/],
  ['lessons --agent export --json', /^list$/],
  ['lessons list --agent=shop', /^list$/],
  ['lessons approve 3f9a', /^approve$/],
  ['train --recipe samule', /^start$/],
  ['reflect ./agent', /^start$/],
])('a group reads `%s`', (line, expected) => expect(parsed(line)).toMatch(expected));

test('finding nothing, a command says where it looked, and which agents have something', async () => {
  const folder = scratch({ 'run.json': JSON.stringify(ticket) });
  expect((await unrepeat(folder, ['lessons'])).stderr).toContain(
    `${join(realpathSync(folder), '.unrepeat/store.db')} has no runs`,
  );
  const imported = await unrepeat(folder, ['import', 'run.json', '--agent', 'shop']);
  expect(imported.stdout).toContain('unrepeat learn --agent shop');
  expect(await unrepeat(folder, ['learn'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(
      '"default" has no runs and no lessons. Choose another with --agent: shop.',
    ),
  });
  expect(await unrepeat(folder, ['label', '--list', '--agent', 'shop'])).toMatchObject({
    stdout: expect.stringMatching(/^\w{8} {2}.*Refund order 7\n/),
    stderr: '',
  });
  expect((await unrepeat(folder, ['show', 'ticket-7', '--agent', 'shop'])).stdout).toContain('· ticket-7 ·');
});

test('lessons say what they wait for', async () => {
  const folder = scratch({ 'own.jsonl': '{"text": "Old.", "id": "old", "status": "quarantined"}' });
  const store = await scratchStore({ location: join(folder, '.unrepeat/store.db') });
  await store.lessons.add('c1', { rule: 'Ask first.', evidence: [], author: 'code', status: 'candidate' });
  expect((await unrepeat(folder, ['lessons', 'import', 'own.jsonl'])).stdout).toContain('Quarantined: old.');
  expect((await unrepeat(folder, ['lessons'])).stdout).toMatch(
    /1 candidate is waiting.*unrepeat lessons approve c1\n$/s,
  );
});

test('a dry run needs no key', async () => {
  const folder = scratch({ 'run.json': JSON.stringify(ticket) });
  const args = ['learn', 'run.json', '--model', 'openai:any', '--dry-run', '--json'];
  expect((await unrepeat(folder, args)).json).toMatchObject({ modelCalls: 0, estimate: { read: 1 } });
});

test('`export` makes the folder of its file, and replaces neither a folder nor the store', async () => {
  const folder = scratch({ 'run.json': JSON.stringify(ticket) });
  await unrepeat(folder, ['import', 'run.json']);
  mkdirSync(join(folder, 'traces'));
  symlinkSync(join(folder, '.unrepeat/store.db'), join(folder, 'link'));
  for (const [out, refusal] of Object.entries({ traces: 'is a folder', link: 'would replace the store' }))
    expect(await unrepeat(folder, ['export', '--out', out])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(refusal),
    });
  await unrepeat(folder, ['export', '--out', 'new/all.jsonl']);
  expect(readFileSync(join(folder, 'new/all.jsonl'), 'utf8')).toContain('Refund order 7');
});

test('a line that begins with a number wraps like any other', () => {
  expect(paragraphs([['13 runs of 13 tasks']], 13)).toBe('13 runs of 13\n  tasks');
});

test("a store with only an experiment's runs is not called empty", async () => {
  const folder = scratch({ 'tasks.jsonl': '{"input":"Say yes","expected":"yes"}' });
  const { flags } = await servedModel(() => ({ text: 'yes' }));
  await unrepeat(folder, ['compare', 'tasks.jsonl', '--methods', 'single', ...flags]);
  expect((await unrepeat(folder, ['show', 'abcd'])).stderr).toMatch(/--agent: compare\/\w+\/single\/test/);
});
