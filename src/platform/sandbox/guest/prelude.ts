// The source text of these functions is what runs, so they may use only each other and the language.

type Same = (a: unknown, b: unknown) => boolean;
// biome-ignore lint/suspicious/noDoubleEquals: this is what Node's legacy assertions do
const loose: Same = (a, b) => a == b || Object.is(a, b);
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;
const kind = (value: unknown): string => Object.prototype.toString.call(value);
const isCollection = (value: unknown) => value instanceof Map || value instanceof Set;

function deep(same: Same, a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b)) return !isObject(a) && !isObject(b) && same(a, b);
  if (kind(a) !== kind(b) || (Array.isArray(a) && a.length !== b.length)) return false;
  if (a instanceof Date || a instanceof RegExp) return `${a} ${+a}` === `${b} ${+b}`;
  if (isCollection(a) && isCollection(b)) {
    const within = (some: Iterable<unknown>, all: Iterable<unknown>): boolean =>
      [...some].every((item) => [...all].some((other) => deep(same, item, other)));
    return a.size === b.size && within(a, b) && within(b, a);
  }
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && deep(same, a[key], b[key]))
  );
}

function show(value: unknown, depth = 0): string {
  if (!isObject(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  if (depth > 8) return '…';
  if (Array.isArray(value) || isCollection(value))
    return `[${[...value].map((item) => show(item, depth + 1)).join(', ')}]`;
  return `{${Object.entries(value)
    .map(([key, item]) => `${show(key)}: ${show(item, depth + 1)}`)
    .join(', ')}}`;
}

function assertModule(): object {
  const asserting = (holds: Same) => (actual: unknown, expected?: unknown) => {
    if (holds(actual, expected)) return;
    throw Object.assign(new Error(`got ${show(actual)}`), { name: 'AssertionError' });
  };
  function throws(work: () => unknown): void {
    let result: unknown;
    try {
      result = work();
    } catch {
      return;
    }
    asserting(() => false)(result);
  }
  const deeply = (same: Same): Same => deep.bind(null, same);
  const comparisons = {
    Equal: loose,
    StrictEqual: Object.is,
    DeepEqual: deeply(loose),
    DeepStrictEqual: deeply(Object.is),
  };
  const assert = Object.assign(asserting(Boolean), { ok: asserting(Boolean), throws });
  for (const [name, same] of Object.entries(comparisons)) {
    const plain = name.replace(/^./, (first) => first.toLowerCase());
    Object.assign(assert, { [plain]: asserting(same), [`not${name}`]: asserting((a, b) => !same(a, b)) });
  }
  return assert;
}

function installGlobals(write: (text: string) => void): void {
  const assert = assertModule();
  const log = (...values: unknown[]): void =>
    write(`${values.map((value) => (typeof value === 'string' ? value : show(value))).join(' ')}\n`);
  const logUnless = (holds: unknown, ...values: unknown[]) =>
    holds ? undefined : log('Assertion failed', ...values);
  const exports = {};
  const require = (name: string): unknown => {
    if (/^(node:)?assert$/.test(name)) return assert;
    throw new Error(`Cannot find module '${name}'. The sandbox has only node:assert.`);
  };
  Object.assign(globalThis, {
    require,
    module: { exports },
    exports,
    console: { log, info: log, warn: log, error: log, debug: log, assert: logUnless },
  });
}

const helpers = { loose, isObject, kind, isCollection, deep, show, assertModule };
const declarations = Object.entries(helpers).map(([name, helper]) => `const ${name} = ${helper};`);

/** An expression for QuickJS: a function that is given a way to write, and adds a `console` and Node's `assert`. */
export const prelude = `(() => { ${declarations.join('\n')} return ${installGlobals}; })()`;
