import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { unrepeat } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';

test('a report holds what `learn` found, may ask for nothing, and has no whole run', async () => {
  const folder = scratch();
  const learned = await unrepeat(folder, ['learn', resolve('examples/house-rules/runs.jsonl'), '--json']);
  const { json } = await unrepeat(folder, ['report', '--out', 'out/shop.html', '--json']);
  const { types, lessons } = learned.json;
  expect(json).toMatchObject({ runs: 80, types: types.length, lessons: lessons.length, experiments: 0 });
  const html = readFileSync(join(folder, 'out/shop.html'), 'utf8');
  expect(/Content-Security-Policy" content="(.*?)"/.exec(html)?.[1]).toContain("connect-src 'none'");
  const { views } = JSON.parse(/id="snapshot">(.*?)<\/script>/s.exec(html)![1]);
  expect(views[`/views/lessons/${lessons[0].id}`].text).toBe(lessons[0].text);
  expect(html.includes('You run the back office of a bike shop.')).toBe(false);
});

test('a report of experiments alone is not called empty, and says how to open it', async () => {
  const folder = scratch({
    'tasks.csv': 'input,expected\nSay a,a\n',
    'agent.mjs': "export default () => 'a';",
  });
  await unrepeat(folder, ['compare', 'tasks.csv', '--actor', 'agent.mjs', '--methods', 'single,retry']);
  const { stdout, stderr } = await unrepeat(folder, ['report']);
  expect(stdout).toMatch(/1 experiment[\s\S]*file:\S+report\.html[\s\S]*unrepeat serve\n$/);
  expect(stderr).toBe('');
});

test('a report is never written over the store or a folder', async () => {
  const folder = scratch();
  mkdirSync(join(folder, 'pages.html'));
  const refusals = { '.unrepeat/store.db': 'ends in .html.', 'pages.html': 'is a folder. Name a file.' };
  for (const [out, fix] of Object.entries(refusals))
    expect(await unrepeat(folder, ['report', '--out', out])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(fix),
    });
  expect((await unrepeat(folder, ['report'])).stdout).toContain('The report is empty.');
  expect(existsSync(join(folder, 'unrepeat-report.html'))).toBe(true);
});
