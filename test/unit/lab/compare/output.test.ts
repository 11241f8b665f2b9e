import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { resultFiles } from '../../../../src/cli/result-files.js';
import { compareCsv } from '../../../../src/cli/views/compare/csv.js';
import { compareMarkdown, compareText } from '../../../../src/cli/views/compare/index.js';
import { shareable } from '../../../../src/lab/compare/report.js';
import { servedModel, unrepeat } from '../../../support/cli.js';
import { scratch } from '../../../support/scratch.js';
import { actorModel, isAdvised, lab, questions } from './support.js';

test('a job that meets its cap still prints and writes what it has, and then goes on', async () => {
  const folder = scratch({
    'tasks.jsonl': questions(4)
      .map((row) => JSON.stringify(row))
      .join('\n'),
  });
  const model = await servedModel(() => 'right');
  const files = ['out/r.json', 'r.CSV', 'r.md'];
  const args = ['compare', join(folder, 'tasks.jsonl'), ...model.flags, '--concurrency', '1'];

  const capped = await unrepeat(folder, [
    ...args,
    '--max-tokens',
    '1060',
    ...files.flatMap((file) => ['--out', file]),
  ]);
  const [json, csv, markdown] = files.map((file) => readFileSync(join(folder, file), 'utf8'));
  const report = JSON.parse(json);
  expect(capped.status).toBe(1);
  expect(report.counted).toBeGreaterThan(0);
  expect(report).toMatchObject({
    version: JSON.parse(readFileSync('package.json', 'utf8')).version,
    models: { actor: 'compatible:test' },
    settings: { tasks: 'tasks.jsonl', seed: 1, methods: ['retry', 'reflexion'], trials: 3 },
  });
  expect(parse(csv, { bom: true, columns: true })).toHaveLength(8);
  for (const text of [capped.stdout, markdown])
    expect(text).toMatch(/not enough evidence.*left out of the scores/s);
  expect(json + csv + markdown).not.toContain(folder);

  const resumed = await unrepeat(folder, [...args, '--json']);
  expect(resumed).toMatchObject({ status: 0, json: { counted: 4, job: report.job } });
  expect(model.requests).toHaveLength(4);
});

test("a task's id stays text in a spreadsheet and in Markdown", async () => {
  const ids = ['=1+1', '@a,"b"', '-2', '<b>|[x](y)\nz'];
  const { run } = await lab({ tasks: questions(4).map((row, at) => ({ ...row, id: ids[at] })) });
  const report = await run({ model: actorModel((request) => (isAdvised(request) ? 'right' : 'wrong')) });

  const rows = parse(compareCsv(report), { bom: true, columns: true }).filter(
    ({ method }) => method === 'reflexion',
  );
  expect(rows.map(({ task }) => task)).toEqual(["'=1+1", `'@a,"b"`, "'-2", ids[3]]);
  expect(rows[0]).toMatchObject({
    first_attempt: 'false',
    passed: 'true',
    tokens: '250',
    cost: '',
    seed: '1',
  });
  expect(compareMarkdown(report)).toContain('Fixed by reflexion: =1+1, @a,"b", -2, \\<b\\>\\|\\[x\\](y) z\n');
  expect(compareText(report)).toContain('An oracle steered the retries of retry, reflexion');
});

test('an agent that reports no usage gets no figure at equal tokens', async () => {
  const { run } = await lab({ tasks: questions(2), agent: () => 'wrong' });
  const report = await run({ model: actorModel(() => '') });
  expect(report.equalTokens).toEqual([{ method: 'reflexion', result: null }]);
  expect(compareText(report)).toContain('did not report its `usage`');
});

test.each([
  ['command:/usr/bin/python3 /home/ann/agent.py', 'command:python3 agent.py'],
  ['command:python3 "/home/ann lee/agent.py" ./a/b/c', 'command:python3 "agent.py" ./a/b/c'],
  ['command:MY_KEY=abc run --api-key def', 'command:MY_KEY=[redacted] run --api-key [redacted]'],
  ['https://ann:pw@example.com/v1/agent?sig=abc', 'https://example.com/v1/agent'],
  ['local:/models/tuned.gguf', 'local:tuned.gguf'],
  ['local:org/model', 'local:org/model'],
  [join(process.cwd(), 'agents/mine.js'), 'agents/mine.js'],
])('a result records %s as %s', (actor, recorded) => {
  for (const name of ['actor', 'principles', 'documents'])
    expect(shareable({ settings: { [name]: actor } }).settings[name]).toBe(recorded);
});

test.each([
  ['r.txt', /no known file extension/],
  ['tasks.csv', /would replace the tasks/],
  ['tasks.csv/r.json', /cannot be written/],
])('--out %s is refused before the job starts', async (file, message) => {
  const folder = scratch({ 'tasks.csv': 'input\nHi' });
  await expect(resultFiles([join(folder, file)], join(folder, 'tasks.csv'))).rejects.toThrow(message);
});
