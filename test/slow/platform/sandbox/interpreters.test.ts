import assert from 'node:assert';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { python as pythonLanguage } from '../../../../src/lab/benchmarks/programming/python.js';
import { commandSandbox, javascript, python, typescript } from '../../../../src/platform/sandbox/index.js';
import { itContains, pythonPrograms, scriptPrograms } from '../../../support/containment.js';
import { scratch } from '../../../support/scratch.js';

// With no PATH there is no bubblewrap, so these show what holds with no set-up. The data suite has it.
vi.stubEnv('PATH', '');

describe('Python', { timeout: 180_000 }, () => {
  itContains(python, pythonPrograms);

  it('leaves nothing for the next program', async () => {
    const look = 'import builtins, math\nprint(math.pi, hasattr(builtins, "mark"))';
    await python('import builtins, math\nmath.pi = 3\nbuiltins.mark = 1');
    expect((await python(look)).output).toBe('3.141592653589793 False\n');
    expect((await python('open("left", "w").write("x")')).ending).toBe('finished');
    expect((await python('open("left")')).error).toMatch(/^FileNotFoundError/);
  });

  it.each([
    ['assert f("...") == 1', 'finished'],
    ['assert f(1) == ...', 'error'],
  ])('tells whether %s is filled in', async (test, ending) => {
    expect(await python(pythonLanguage.dryRun({ name: 'f', stub: '' }, test))).toMatchObject({ ending });
  });

  it('fails an early exit, endless recursion and endless writing', async () => {
    expect((await python('import sys\nsys.exit(0)')).error).toBe('SystemExit: 0');
    expect((await python('def f(): f()\nf()')).error).toMatch(/^RecursionError/);
    expect((await python('f = open("big", "wb")\nwhile True: f.write(bytes(10**6))')).error).toMatch(
      /No space/,
    );
  });
});

describe('JavaScript', () => {
  itContains(javascript, scriptPrograms);

  it('throws when stopped, and then goes on working', async () => {
    const signal = AbortSignal.timeout(300);
    await expect(javascript('for (;;) {}', { signal })).rejects.toMatchObject({ name: 'TimeoutError' });
    expect((await javascript('function f() { f(); } f();')).error).toMatch(/stack overflow/);
  });

  it('compares as Node does', async () => {
    const leaf = fc.constantFrom('0', '1', '"1"', '""', 'true', 'null', 'undefined', 'NaN', '[]', '{}');
    const value = fc.oneof(
      leaf,
      leaf.map((x) => `[${x}]`),
      leaf.map((x) => `{ a: ${x} }`),
    );
    const pairs = fc.sample(fc.tuple(fc.constantFrom('deepEqual', 'deepStrictEqual'), value, value), 600);
    const lines = pairs.map(
      ([name, a, b]) => `try { assert.${name}(${a}, ${b}); out += 1 } catch { out += 0 }`,
    );
    const body = `let out = '';\n${lines.join('\n')}\n`;
    const inNode = new Function('assert', `${body} return out`)(assert);
    expect(inNode).toContain('1');
    expect((await javascript(`const assert = require('node:assert'); ${body} console.log(out)`)).output).toBe(
      `${inNode}\n`,
    );
  });

  it('has what scripts for Node take for granted', async () => {
    const program = `exports.a = 1; console.assert(module.exports.a); console.assert(0, 'no');
      const { throws } = require('assert'); throws(() => null.a); throws(() => 7);`;
    expect(await javascript(program)).toEqual({
      ending: 'error',
      output: 'Assertion failed no\n',
      error: 'AssertionError: got 7',
    });
  });

  it('stops TypeScript that takes too long to parse, and then goes on working', async () => {
    const nested = `${'<any>('.repeat(40)}1${')'.repeat(40)}`;
    expect((await typescript(nested, { seconds: 0.1 })).ending).toBe('time');
    expect((await typescript('console.log(<any>(1))')).output).toBe('1\n');
  });

  it('runs TypeScript', async () => {
    expect((await typescript('enum E { A = 4 }\nconst n: number = E.A; console.log(n)')).output).toBe('4\n');
    expect((await typescript('const n: = 1')).error).toMatch(/^SyntaxError/);
  });
});

it('refuses a command where bubblewrap is missing', async () => {
  const shell = commandSandbox({ name: 'Shell', file: 'main.sh', run: 'sh main.sh', sample: ':' });
  await expect(shell('echo hello')).rejects.toThrow(/Shell runs only under bubblewrap.*apt install/);
});

it('gives no verdict when bubblewrap stops working', async () => {
  // It reports a start and runs nothing, until it is given the program "late".
  const stub =
    '#!/bin/sh\ncase "$*" in *main.sh*) read -r program ;; *) exit 0 ;; esac\n[ "$program" = late ] && echo "bwrap: no room" >&2 && exit 1\necho >&3';
  const folder = scratch({ bwrap: stub });
  chmodSync(join(folder, 'bwrap'), 0o755);
  vi.stubEnv('PATH', folder);
  const shell = commandSandbox({ name: 'Shell', file: 'main.sh', run: 'sh main.sh', sample: ':' });
  expect((await shell('early')).ending).toBe('finished');
  await expect(shell('late')).rejects.toThrow(/Shell sandbox did not start.*no room/s);
});
