import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { blocksOf } from '../support/manual.js';
import { scratch } from '../support/scratch.js';

const program = `
import { exactMatch, openStore, reflexion, scriptedModel } from 'unrepeat';

const store = await openStore();
const solve = reflexion({
  actor: (_task, { advice }) => (advice ? 'right' : 'wrong'),
  evaluator: exactMatch('right'),
  model: scriptedModel(['I will say the other thing.']),
  store,
});
const { output, trials } = await solve({ input: 'Say it' });
console.log(output, trials.length);
`;

const pythonProgram = `
import { python } from 'unrepeat/sandbox';

const emit = ({ type }) => type === 'notice' && console.log('announced');
console.log((await python('print(6 * 7)', { emit })).output.trim());
`;

const sources = {
  'a tarball'() {
    const folder = scratch();
    const name = execFileSync('npm', ['pack', '--silent', '--pack-destination', folder], {
      encoding: 'utf8',
    });
    return join(folder, name.trim().split('\n').at(-1)!);
  },
  'a git URL': () => `git+${pathToFileURL(resolve('.')).href}`,
};

test.each(Object.entries(sources))(
  'installed from %s, the library, its types and the command work',
  (_name, source) => {
    const cwd = scratch({
      'package.json': '{"type":"module"}',
      'main.js': program,
      'python.js': pythonProgram,
      'typed.ts': program,
    });
    const env = { ...process.env, UNREPEAT_CACHE: scratch() };
    const run = (command: string, ...args: string[]) =>
      execFileSync(command, args, { cwd, env, encoding: 'utf8' });
    run('npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source(), '@types/node@20');

    expect(run('node', 'main.js')).toBe('right 2\n');
    expect(existsSync(join(cwd, 'node_modules/pyodide'))).toBe(false);
    expect(run('node', 'python.js')).toBe('announced\n42\n');
    expect(run('node', 'python.js')).toBe('42\n');
    const tsc = resolve('node_modules/typescript/bin/tsc');
    expect(
      run('node', tsc, '--noEmit', '--strict', '--module', 'nodenext', '--types', 'node', 'typed.ts'),
    ).toBe('');
    const { learned, report } = JSON.parse(
      run('npx', '--no', 'unrepeat', 'demo', '--model', 'none', '--json'),
    );
    expect(learned.types[0].examples[0].quotes.length).toBeGreaterThan(1);
    const copied = blocksOf('sh').flatMap(({ code }) => code.match(/unrepeat\/examples\/[\w-]+/g) ?? []);
    expect(copied.length).toBeGreaterThan(2);
    expect(copied.filter((folder) => !existsSync(join(cwd, 'node_modules', folder)))).toEqual([]);
    const script = readFileSync(join(cwd, 'node_modules/unrepeat/dist/web/app.js'), 'utf8');
    expect(readFileSync(report, 'utf8').includes(script.slice(0, 200))).toBe(true);
  },
);
