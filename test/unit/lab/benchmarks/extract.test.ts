import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { javascript, rust } from '../../../../src/lab/benchmarks/programming/braced.js';
import { codeIn, testsIn } from '../../../../src/lab/benchmarks/programming/extract.js';
import { python } from '../../../../src/lab/benchmarks/programming/python.js';

const exercise = { name: 'f', stub: 'def f(x):\n    """Doc."""\n' };
const fenced = (code: string, tag = 'python') => `\`\`\`${tag}\n${code}\n\`\`\``;
const code = 'import re\n\ndef f(x):\n    return x + ")"';

describe('the code in a reply', () => {
  it.each([
    ['bare', code],
    ['fenced', fenced(code)],
    ['with no tag', `Sure:\n${fenced(code, '')}\nDone.`],
    ['left open', `\`\`\`python\n${code}`],
    ['with CRLF', fenced(code).replaceAll('\n', '\r\n')],
    ['indented in a list', `1. Write it:\n${fenced(code).replace(/^(?=.)/gm, '   ')}`],
    ['in bare prose', `Here's one way (of two:\n${code}\n\nThat's all.`],
    ['after a draft', `${fenced('def f(x): pass')}\nBetter:\n${fenced(code)}`],
    ['before its use', `${fenced(code)}\nUse it:\n${fenced('print(f(1))')}`],
    [
      'with a demonstration',
      fenced(`${code}\n\ny = f(1)\nassert f(\n1) == 2\nif __name__ == "__main__":\n    print(y)`),
    ],
  ])('is found %s', (_, reply) => expect(codeIn(reply, exercise, python)).toBe(code));

  it.each([
    '@cache\ndef f(x):\n    s = """\nprint(1)\n"""\n    return s',
    'TABLE = {\n1: 2,\n}\nTABLE[3] = 4\nTABLE.update({5: 6})\ndef f(\n    x\n) -> int:\n    return 1',
    'def f(x):\n    y = 1\n# at the margin\n    return y',
    'def f(x):\n    return g(x)\n\ndef g(x):\n    return f(x - 1)',
  ])('keeps all of %j', (whole) => expect(codeIn(fenced(whole), exercise, python)).toBe(whole));

  it('drops what would clash with the hidden tests', () => {
    const script = 'function f(x) {\n  return x.split(/[(]/);\n}';
    const reply = `const assert = require('assert');\n${script}\nconsole.log(f(1));\nmodule.exports = f;`;
    expect(codeIn(reply, exercise, javascript)).toBe(script);
    const item = "#[inline]\nfn f<'a>(x: &'a str) -> char {\n    '{'\n}";
    expect(
      codeIn(`${item}\n\nfn main() {\n    f("");\n}\n#[cfg(test)]\nmod tests {\n}`, exercise, rust),
    ).toBe(item);
  });

  it.each([
    ['    y = x\n    return y', '    y = x\n    return y'],
    ['y = x\n    return y', '    y = x\n    return y'],
    ['y = x\nreturn y', '    y = x\n    return y'],
    ['if x:\n    return 1\nreturn 2', '    if x:\n        return 1\n    return 2'],
    ['if x:\n        return 1\n    return 2', '    if x:\n        return 1\n    return 2'],
  ])('indents the body %j', (body, indented) =>
    expect(python.source(exercise, body)).toBe(`${exercise.stub}${indented}\n`),
  );

  it('closes a body only where it is open', () => {
    const open = { name: 'f', stub: '// a ( in words\nfunction f(){\n' };
    for (const body of ['return "}";', 'return "}";\n}']) {
      expect(javascript.source(open, body)).toBe(`${open.stub}return "}";\n}\n`);
    }
  });
});

describe('the tests in a reply', () => {
  it('are distinct, whole, and about the function', () => {
    const reply = fenced(
      'def test_f():\n    assert f(1) == 2\n    assert f([\n  ")"]) == 3\nassert f(1) == 2\nassert True\n# assert f(0)',
    );
    expect(testsIn(reply, exercise, python)).toEqual(['assert f(1) == 2', 'assert f([\n  ")"]) == 3']);
    expect(testsIn('1. `assert f(1) == 2`\n- assert f(2)', exercise, python)).toEqual([
      'assert f(1) == 2',
      'assert f(2)',
    ]);
  });

  it('come back as they were written, whatever their strings hold', () => {
    fc.assert(
      fc.property(
        fc.uniqueArray(
          fc.string().filter((text) => !text.includes('```')),
          { maxLength: 5 },
        ),
        (texts) => {
          const tests = texts.map((text) => `assert f(${JSON.stringify(text)}) == 1`);
          expect(testsIn(fenced(tests.join('\n')), exercise, python)).toEqual(tests);
        },
      ),
    );
  });
});
