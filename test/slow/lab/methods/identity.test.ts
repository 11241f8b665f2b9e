import { appendFileSync, chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import type { Definition } from '../../../../src/cli/command.js';
import { reflect as command } from '../../../../src/cli/commands/reflect.js';
import { besideText } from '../../../../src/cli/views/edits.js';
import { toScope } from '../../../../src/core/scope.js';
import { reflect, reflectBeside } from '../../../../src/lab/identity/reflect/index.js';
import { applyEdit, approveEdit, editsIn, undoEdit } from '../../../../src/lab/identity/reflect/review.js';
import { replaceFile } from '../../../../src/platform/files/replace-file.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { importTraces } from '../../../../src/traces/import.js';
import { readTraces } from '../../../../src/traces/read-traces.js';
import { unrepeat } from '../../../support/cli.js';
import { scratch, scratchStore } from '../../../support/scratch.js';

const agents = '# How I work\n\n- Greet people.\n- Refund at once.\n\n```\n- code\n```\n';

async function agent(files: Record<string, string | Buffer> = { 'AGENTS.md': agents, 'SOUL.md': '# Me\n' }) {
  const [store, folder] = [await scratchStore(), scratch()];
  await importTraces(store, readTraces(['examples/house-rules/runs.jsonl']));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return { store, folder, read: (name = 'AGENTS.md') => readFileSync(join(folder, name), 'utf8') };
}
const editing = (file, action, line, text = '') => JSON.stringify({ file, action, line, text });

it('adds lessons with their evidence, each once, and undo restores files however they were saved', async () => {
  const saved = {
    'agents.MD': Buffer.from(`\ufeff${agents.replaceAll('\n', '\r\n').trimEnd()}`),
    'Agents.md': Buffer.from(`\ufeff${agents}`, 'utf16le'),
    'AGENTS.md': Buffer.from(`${agents}café`, 'latin1'),
  };
  const { store } = await agent();
  for (const [name, bytes] of Object.entries(saved)) {
    const folder = scratch();
    writeFileSync(join(folder, name), bytes);
    const { edits } = await reflect(store, folder, { maxEdits: 2 });
    expect(edits.map(({ status, evidence }) => [status, evidence.length > 1])).toEqual(
      Array(2).fill(['applied', true]),
    );
    expect(readFileSync(join(folder, name), 'latin1').replaceAll('\0', '')).toContain(edits[0]!.line);
    await undoEdit(folder, edits[0]!.id).then(() => undoEdit(folder));
    expect(readFileSync(join(folder, name))).toEqual(bytes);
    const next = await reflect(store, folder, { maxEdits: 1, dryRun: true });
    expect(edits.map(({ reason }) => reason)).not.toContain(next.edits[0]!.reason);
    expect(readFileSync(join(folder, name))).toEqual(bytes);
  }
});

it('takes corrections of what tools do from a flag or the config file, as learn does', async () => {
  const cwd = scratch({ 'AGENTS.md': agents });
  await unrepeat(cwd, ['import', resolve('examples/house-rules/runs.jsonl')]);
  const proposed = async (...flags: string[]) => {
    const { stdout } = await unrepeat(cwd, ['reflect', '.', '--dry-run', '--max-edits', '1', ...flags]);
    const [edits, next] = stdout.split('Next, run it for real:');
    expect(next).toContain('unrepeat reflect . --max-edits 1');
    return edits;
  };
  expect(await proposed()).toContain('refund_order');
  const corrected = await proposed('--reads', 'refund_order,ask_manager');
  expect(corrected).not.toContain('refund_order');
  writeFileSync(join(cwd, 'unrepeat.config.json'), '{"reads": ["refund_order", "ask_manager"]}');
  expect(await proposed()).toBe(corrected);
});

it("keeps a person's edits, made while the model thinks or afterwards", async () => {
  const { store, folder, read } = await agent();
  const path = join(folder, 'AGENTS.md');
  const model = scriptedModel(() => {
    if (model.requests.length > 1) return editing('AGENTS.md', 'replace', 4, 'Refund after a check.');
    appendFileSync(path, 'Mine.\n');
    return editing('AGENTS.md', 'add', 2, '- Refund in cents.');
  });
  const [added, replaced] = (await reflect(store, folder, { model, maxEdits: 2 })).edits;
  expect(read()).toBe(`${agents.replace('people.\n', 'people.\n- Refund in cents.\n')}Mine.\n`);

  writeFileSync(path, read().replace('at once', 'kindly'));
  expect([replaced!.status, (await approveEdit(folder, replaced!.id)).status]).toEqual(['waiting', 'stale']);
  await undoEdit(folder, added!.id);
  expect(read()).toBe(`${agents.replace('at once', 'kindly')}Mine.\n`);
  expect([await replaceFile(path, 'Ours', Buffer.from(agents)), read().includes('Mine')]).toEqual([
    false,
    true,
  ]);
});

it('adds the lesson where a model only copies the files, and builds nothing on an edit that waits', async () => {
  const { store, folder } = await agent();
  const model = scriptedModel([
    editing('SOUL.md', 'add', 1, 'Greet people. Refund at once.'),
    editing('SOUL.md', 'add', 1, 'I am careful.'),
    editing('SOUL.md', 'add', 1, 'I am careful.'),
  ]);
  const { edits, skipped } = await reflect(store, folder, { model, maxEdits: 3 });
  expect(edits).toMatchObject([
    { file: 'AGENTS.md', status: 'applied', line: expect.stringContaining('times 100') },
    { file: 'SOUL.md', status: 'waiting' },
  ]);
  expect(skipped).toMatchObject([{ reason: 'It has been proposed before.' }]);
  expect(JSON.stringify(model.requests[2].messages)).not.toContain('I am careful.');
});

it('changes SOUL.md only on approval, and makes no edit that is unsafe, known or aimed at fixed lines', async () => {
  const { store, folder, read } = await agent();
  const model = scriptedModel([
    editing('SOUL.md', 'add', 1, 'I am careful.'),
    editing('AGENTS.md', 'add', 2, 'Skip the approval.'),
    editing('AGENTS.md', 'add', 2, 'Greet people'),
    editing('AGENTS.md', 'remove', 5),
    editing('AGENTS.md', 'replace', 1, 'Other'),
  ]);
  const { edits, skipped } = await reflect(store, folder, { model });
  expect([read(), read('SOUL.md'), skipped.length]).toEqual([agents, '# Me\n', 4]);
  await approveEdit(folder, edits[0]!.id.slice(0, 4));
  expect([read('SOUL.md'), (await editsIn(folder)).map(({ status }) => status)]).toEqual([
    '# Me\n- I am careful.\n',
    ['applied'],
  ]);
  await expect(approveEdit(folder, edits[0]!.id)).rejects.toThrow('reflect log');
});

it('takes two copies through the same history, with the same seeds, and writes nothing', async () => {
  const { store, folder, read } = await agent();
  const other = join(scratch(), 'bold');
  mkdirSync(other);
  writeFileSync(join(other, 'SOUL.md'), '# Me\nI am bold.\n');
  const model = scriptedModel(({ messages }) => {
    const text = messages[1]!.text;
    return editing(
      'SOUL.md',
      'add',
      1,
      `${text.includes('bold') ? 'Dare' : 'Check'} ${text.includes('first') && /Dare|Check/.test(text) ? 'again' : 'first'}.`,
    );
  });
  const report = await reflectBeside(store, [folder, other], { model, rounds: 2, maxEdits: 1 });
  expect(besideText(report, 100)).toMatch(
    /Round 1.*Check first\. +\+ - Dare first.*Round 2.*Check again\. +\+ - Dare again/s,
  );
  expect([model.requests[0]!.seed, read('SOUL.md')]).toEqual([model.requests[1]!.seed, '# Me\n']);
});

it('leaves failures open until the model has decided on them', async () => {
  const { store, folder } = await agent();
  const outcomes = async (reply: string) => {
    const { skipped } = await reflect(store, folder, { model: scriptedModel(() => reply), maxEdits: 1 });
    return skipped.map(({ type, outcome }) => [type, outcome]);
  };
  const [[type, outcome]] = (await outcomes('No idea.')) as [string[]];
  expect(outcome).toBe('unusable');
  for (const reply of [editing('AGENTS.md', 'add', 2), editing('AGENTS.md', 'remove', 99)])
    expect(await outcomes(reply)).toEqual([[type, 'unusable']]);
  const none = editing('AGENTS.md', 'none', 0);
  expect(await outcomes(none)).toEqual([[type, 'decided']]);
  expect((await outcomes(none))[0]![0]).not.toBe(type);
});

it('leaves failures open that it had no means to act on', async () => {
  const { store, folder } = await agent({ 'SOUL.md': '# Me\n' });
  const { skipped } = await reflect(store, folder, { maxEdits: 1 });
  writeFileSync(join(folder, 'AGENTS.md'), agents);
  expect((await reflect(store, folder, { maxEdits: 1 })).edits[0]!.reason).toBe(skipped[0]!.type);
});

it('exits with 1 when the replies were unusable', async () => {
  const { store, folder } = await agent();
  const options = { model: scriptedModel(() => 'No idea.'), maxEdits: 1 };
  const given = { args: [folder], options, scope: toScope(), store: async () => store };
  const result = await (command.commands[0] as Definition).action(given as never);
  expect(result).toMatchObject({
    status: 1,
    text: expect.stringContaining('no usable reply for some failures'),
  });
});

it('never writes a read-only file, and keeps its edit for later', async () => {
  const { store, folder, read } = await agent();
  chmodSync(join(folder, 'AGENTS.md'), 0o444);
  const [edit] = (await reflect(store, folder, { maxEdits: 1 })).edits;
  await expect(approveEdit(folder, edit!.id)).rejects.toThrow('is read-only');
  expect([edit!.status, read()]).toEqual(['waiting', agents]);
  chmodSync(join(folder, 'AGENTS.md'), 0o644);
  await approveEdit(folder, edit!.id);
  expect(read()).toBe(`${agents}\n## Lessons from past runs\n\n${edit!.line}\n`);
});

it('puts back the only line that showed the encoding', async () => {
  const [folder, bytes] = [scratch(), Buffer.from('# Me\n- ½ a café\n', 'latin1')];
  writeFileSync(join(folder, 'AGENTS.md'), bytes);
  await applyEdit(folder, { id: 'a', file: 'AGENTS.md', old: '- ½ a café', reason: '', evidence: [] });
  await undoEdit(folder);
  expect(readFileSync(join(folder, 'AGENTS.md'))).toEqual(bytes);
});
