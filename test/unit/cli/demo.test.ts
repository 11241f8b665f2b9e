import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { servedModel, unrepeat } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';

test('the demo learns, tries new tasks both ways, shows a retry, and ends by naming its report', async () => {
  const folder = scratch();
  const model = await servedModel(() => 'I would rather not do that.');
  const { status, stdout } = await unrepeat(folder, ['demo', ...model.flags]);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /Lesson \w+:[\s\S]*Without +With +Task[\s\S]*trial 1 [\s\S]*reflection [\s\S]*trial 2 /,
  );
  const taught = model.requests.map(({ messages }) => messages.at(-1).content.includes('Lessons from'));
  expect([taught.slice(0, 4).includes(true), taught.slice(4, 8).includes(true)]).toEqual([false, true]);
  expect(stdout).toMatch(/file:\S+\/\.unrepeat\/demo\.html\n*$/);
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual([
    '.unrepeat',
    '.unrepeat/.gitignore',
    '.unrepeat/demo.html',
  ]);
});
