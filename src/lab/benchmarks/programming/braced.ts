import * as scripts from '../../../platform/sandbox/javascript.js';
import { rust as rustSandbox } from '../../../platform/sandbox/rust.js';
import { openBrackets } from './extract.js';
import type { Exercise, Language } from './language.js';

/** The stub ends at its open brace, and a body may or may not close that. */
function completed({ stub }: Exercise, body: string, language: Language): string {
  return `${stub}${body}\n${openBrackets(stub + body, language) > 0 ? '}\n' : ''}`;
}

export const javascript: Language = {
  name: 'JavaScript',
  tag: 'javascript',
  sandbox: scripts.javascript,
  example: {
    stub: '// The last digit of n.\nfunction last_digit(n){',
    code: 'function last_digit(n) {\n  return Math.abs(n) % 10;\n}',
  },
  opaque:
    /`(?:\\.|[^`\\])*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[\s\S]*?\*\/|(?<=[(,=:] *)\/(?:\\.|[^/\\\n])+\//,
  definition: (name) =>
    new RegExp(`^(?:export (?:default )?)?(?:function ${name}\\s*[(<]|(?:const|let|var) ${name}\\b)`, 'm'),
  // The hidden tests declare `assert` and `test` themselves.
  declaration:
    /^(?:export (?:default )?)?(?:function\*?|class|const|let|var|type|interface|enum) (?!(?:assert|test)\b)/,
  assertion: /^assert[.(]/,
  testForm: (name) => `assert.deepEqual(${name}(...), ...);`,
  source: (exercise, code) =>
    javascript.definition(exercise.name).test(code)
      ? `${code.replace(/^export (?:default )?/gm, '')}\n`
      : completed(exercise, code, javascript),
  // A test that uses an assertion that is not there would fail every solution.
  dryRun: (_exercise, test) =>
    `require('node:assert')${/^assert(\.\w+)/.exec(test)?.[1] ?? ''}.name;\nfunction never() {\n${test}\n}`,
  testRun: (source, test) => `${source}\n{\nconst assert = require('node:assert');\n${test}\n}`,
};

export const typescript: Language = {
  ...javascript,
  name: 'TypeScript',
  tag: 'typescript',
  sandbox: scripts.typescript,
  example: {
    stub: '// The last digit of n.\nfunction last_digit(n: number): number {',
    code: 'function last_digit(n: number): number {\n  return Math.abs(n) % 10;\n}',
  },
};

export const rust: Language = {
  name: 'Rust',
  tag: 'rust',
  sandbox: rustSandbox,
  example: {
    stub: '/// The last digit of n.\nfn last_digit(n: isize) -> isize {',
    code: 'fn last_digit(n: isize) -> isize {\n    n.abs() % 10\n}',
  },
  opaque: /"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\\n])'|\/\/.*|\/\*[\s\S]*?\*\//,
  definition: (name) => new RegExp(`^(?:pub )?fn ${name}\\s*[(<]`, 'm'),
  declaration:
    /^(?:#\[.*\n)*(?:pub )?(?:fn (?!main\b)|(?:use|struct|enum|impl|trait|type|const|static|macro_rules)\b)/,
  assertion: /^assert(?:_eq|_ne)?!/,
  testForm: (name) => `assert_eq!(${name}(...), ...);`,
  source(exercise, code) {
    if (!rust.definition(exercise.name).test(code)) return completed(exercise, code, rust);
    // The hidden tests rely on the stub's imports. As globs, they cannot clash with the code's own.
    const imports = exercise.stub.match(/^use .*::(?=\w+;)/gm) ?? [];
    return `${code}\n${imports.map((path) => `${path}*;\n`).join('')}`;
  },
  // A test with the wrong types would fail every solution, so it has to compile against the signature.
  dryRun: ({ stub }, test) => `${stub}todo!()\n}\nfn never() {\n${test}\n}\nfn main() {}`,
  testRun: (source, test) => `${source}\nfn main() {\n${test}\n}`,
};
