import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { unrepeat } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';

test('pasting each last line leads from an import to lessons for the prompt', async () => {
  const cwd = scratch();
  const place = ['--store', 'shop.db', '--agent', 'desk'];
  const followed: string[] = [];
  let words = ['import', resolve('examples/house-rules/runs.jsonl'), ...place];
  for (;;) {
    const { status, stdout } = await unrepeat(cwd, words);
    expect(status).toBe(0);
    const next = /:\n {2}unrepeat (.+)\n$/.exec(stdout)?.[1];
    if (!next) {
      expect(stdout).toMatch(/Lessons from earlier tasks.*\n- /s);
      break;
    }
    words = next.split(' ');
    expect(words.slice(-4)).toEqual(place);
    expect(followed.push(words.slice(0, -4).join(' '))).toBeLessThan(6);
  }
  expect(followed).toEqual([
    'learn',
    'lessons list',
    expect.stringMatching(/^lessons approve \w+$/),
    'lessons export',
  ]);
});
