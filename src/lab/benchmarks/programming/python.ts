import { python as sandbox } from '../../../platform/sandbox/python.js';
import type { Language } from './language.js';

const definition = (name: string): RegExp => new RegExp(`^(?:def ${name}\\s*\\(|${name} *= *lambda\\b)`, 'm');

/** A plain `assert` does not say what it saw, so the left side of its comparison is noted on the way. */
const reporter = `
def _run_test(text: str) -> None:
    import ast
    tree, seen = ast.parse(text), []
    test = tree.body[0].test
    if isinstance(test, ast.Compare):
        test.left = ast.Call(ast.Name("_note", ast.Load()), [test.left], [])
    try:
        exec(compile(ast.fix_missing_locations(tree), "<test>", "exec"), {**globals(), "_note": lambda value: seen.append(value) or value})
    except AssertionError:
        if seen:
            raise AssertionError(f"got {seen[0]!r}") from None
        raise
`;

export const python: Language = {
  name: 'Python',
  tag: 'python',
  sandbox,
  example: {
    stub: 'def last_digit(n: int) -> int:\n    """ The last digit of n.\n    >>> last_digit(-12)\n    2\n    """',
    code: 'def last_digit(n: int) -> int:\n    digit = abs(n) % 10\n    return digit',
  },
  opaque: /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*/,
  definition,
  declaration:
    /^(?:(?:def|class|import) |from (?!__future__)[\w.]+ import |@|try:|(?:for|while) .*:|\w+\.(?!main\()\w+\(|\w[\w, ]*(?:\[.*\])?(?::[^=\n]+)? *=(?!=))/,
  assertion: /^assert\b(?!\.)/,
  testForm: (name) => `assert ${name}(...) == ...`,
  // The stub's docstring makes it a whole function, which a second definition replaces.
  source: ({ name, stub }, code) =>
    `${stub}${!definition(name).test(stub) || definition(name).test(code) ? `\n${code}` : asBody(code)}\n`,
  // The dots of the form above are Python too, and a test that keeps them would fail every solution.
  dryRun: (_exercise, test) =>
    `import ast\nassert "Constant(value=Ellipsis)" not in ast.dump(ast.parse(${JSON.stringify(test)}))`,
  testRun: (source, test) => `${source}\n${reporter}\n_run_test(${JSON.stringify(test)})`,
};

/** A chat model may write a body at the margin, and a reply that was trimmed has lost its first indent. */
function asBody(code: string): string {
  const [first = '', ...rest] = code.split('\n').filter((line) => line.trim());
  if (/^\s/.test(first)) return code;
  const margin = Math.min(...rest.map((line) => line.search(/\S/)));
  const trimmed = margin >= (first.endsWith(':') && !rest.some((line) => /^ {8}/.test(line)) ? 8 : 4);
  return trimmed ? `    ${code.trimStart()}` : code.replace(/^/gm, '    ');
}
