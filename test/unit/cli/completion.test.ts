import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { completionsFor } from '../../../src/cli/completion/complete.js';
import { scripts } from '../../../src/cli/completion/scripts.js';
import { program } from '../../../src/cli/program.js';
import { scratch } from '../../support/scratch.js';

test.each([
  ['le', 'words learn lessons'],
  ['help di', 'words diagnose'],
  ['lessons re', 'words retire rewrite'],
  ['lessons --mis', 'words --mistakes'],
  ['lessons export --format c', 'words csv'],
  ['lessons export --status active,p', 'words active,proven'],
  ['learn --dry', 'words --dry-run'],
  ['learn ', 'files'],
  ['learn --outcomes ', 'files'],
  ['learn --read ', 'words'],
  ['learn --model=op', 'words --model=openai:'],
  ['run --limit 3 --store "a b.db" tau-', 'files tau-retail tau-airline'],
  ['run gsm8k --method refle', 'words reflexion reflection-only'],
  [
    'compare gsm8k --methods retry,la',
    'words retry,last-attempt retry,last-attempt-and-reflexion retry,lats',
  ],
  ['reflect ', 'files start log approve undo'],
  ['pull lang', 'words langfuse langsmith'],
  ['label 39/3 f', 'words fail'],
  ['serve --host ', 'words'],
  ['init --host co', 'words codex'],
  ['nothing ', 'words'],
])('completes `unrepeat %s`', async (line, expected) => {
  const rows = (await completionsFor(program(), `unrepeat ${line}`)).split('\n');
  expect(rows.map((row) => row.split('\t')[0]).join(' ')).toBe(expected);
});

test('bash is offered words, files, and only what follows a colon', () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'gsm mine.csv'), '');
  const script = `${scripts.bash}
    unrepeat() { "$NODE" "$MAIN" "$@"; }
    tab() { COMP_LINE=$1 COMP_POINT=\${#1}; _unrepeat unrepeat "$2"; printf '%s|' "\${COMPREPLY[@]}"; echo; }
    tab 'unrepeat run gsm' gsm
    tab 'unrepeat run gsm8k --model local:smollm3' smollm3`;
  const env = { PATH: process.env.PATH, NODE: process.execPath, MAIN: resolve('dist/cli/main.js') };
  expect(execFileSync('bash', ['--norc', '-c', script], { cwd, env, encoding: 'utf8' })).toBe(
    'gsm8k|gsm mine.csv|\nsmollm3-3b|\n',
  );
});
