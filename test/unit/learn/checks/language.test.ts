import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../../../src/core/errors.js';
import type { Json } from '../../../../src/core/json.js';
import { numbered } from '../../../../src/core/trial.js';
import { checkLanguage, compileCheck, factsAt, runCheck } from '../../../../src/learn/checks/index.js';

const called = (id, name, args, text) => [
  { role: 'assistant' as const, text: '', calls: [{ id, name, arguments: args }] },
  { role: 'tool' as const, text, result: { callId: id, name } },
];

const steps = numbered([
  { role: 'system', text: 'Refunds go to desk D-7.' },
  { role: 'user', text: '<advice>\nSay please.\n</advice>\n\nCancel A1, it cost $1,200.50 for 3 nights.' },
  { role: 'user', text: 'A reminder.', injected: true },
  ...called('1', 'get_order', { id: 'Z9' }, 'Error: no order Z9. Try A1 or B2.'),
  ...called('2', 'get_order', { id: 'A1' }, '{"status":"shipped","by":"Zo\\u00eb","prices":[0.1,0.2]}'),
]);

const run = (stopWhen, args: Json = { id: 'A1', count: 7 }, now?) =>
  runCheck(
    compileCheck({ tool: 'cancel', stopWhen }),
    factsAt(steps, { name: 'cancel', arguments: args }, now),
  );

describe('the language of checks', () => {
  it.each([
    'args.count == 7 && args.count + 1 > 7.5 && args.count / 2 == 3.5 && args.count % 2 == 1',
    'calls.last().result.prices.sum() == 0.3 && 1000.1 - 1000 == 0.1 && 19.99 * 100 == 1999',
    "args.count in [7, 8] && args.count != '7' && -args.count < 0",
    'calls[0].failed && !calls[1].failed && type(calls[0].result) == string',
    "messages == ['Cancel A1, it cost $1,200.50 for 3 nights.']",
    "messages[0].numbers('$') == [1200.5] && messages[0].numbers('night') == [3]",
    "number('$1,200.50') == 1200.5 && int('7.9') == 7 && round(1.005, 2) == 1.01",
    "messages[0].lower().contains('cancel') && messages[0].mentions('a1') && !messages[0].mentions('can')",
    "seen('a1') && seen('D-7') && seen('Zoë') && seen(1200.5) && seen('B2')",
    "!seen('Z9') && !seen('B') && !seen('please') && !seen(120)",
    "timestamp('2025-03-02') - timestamp('2025-03-01 12:00') == duration('12h')",
    "timestamp('2025-03-01T00:00:00-05:00').getHours() == 5 && duration('1d12h').getHours() == 36",
    `isJson('{"a":1}') && !isJson('a') && json('{"a":1}').a == 1`,
    "!has(args.a.b) && has(args.id) && args.?a.b.orValue(2) == 2 && 'id' in args",
    "args.id.matches(r'^[A-Z]\\d$') && messages[0].find(r'(\\d) nights') == '3'",
    'cel.bind(n, calls.filter(c, !c.failed).size(), [1, 2].map(x, x + n) == [2, 3])',
    '[[1], [1, 2]].flatten().distinct() == [1, 2] && [1, 2].exists_one(x, x > 1) && max([1, 3]) == 3',
    'args.missing > 1 || true',
    '!has(args.constructor) && !has(args.__proto__) && !has(calls.length) && !has(args.id.length)',
  ])('holds that %s', (stopWhen) => {
    expect(run(stopWhen)).toMatchObject({ fired: true });
    expect(run(`!(${stopWhen})`)).toEqual({ fired: false });
  });

  it('gives the facts that set it off', () => {
    const { tool: _, stopWhen } = JSON.parse(checkLanguage.split('Example: ')[1] as string);
    expect(run(stopWhen)).toEqual({
      fired: true,
      facts: [
        'c.name is "get_order"',
        'c.failed is false',
        'c.args.id is "A1"',
        'args.id is "A1"',
        'c.result.status is "shipped"',
      ],
    });
    expect(run('args.count > 9 || !calls.exists(c, c.args.id == args.id)', { id: 'Q', count: 1 })).toEqual({
      fired: true,
      facts: ['none of calls have c.args.id == args.id', 'args.id is "Q"'],
    });
  });

  it.each([
    ['args.total > 1', 'args has no "total"'],
    ['args.id > 1', '">" cannot take a string and a number'],
    ['args.id', 'not true or false'],
    ['args.count / 0 > 1', 'no number'],
    ["timestamp('2025-02-30') > timestamp(0)", 'is no date'],
    ["now > timestamp('2025-01-01')", 'the time is not recorded'],
  ])('cannot judge %s', (stopWhen, reason) => {
    expect(run(stopWhen)).toEqual({ error: expect.stringContaining(reason) });
  });

  it('knows the time where it is given', () => {
    expect(run("now > timestamp('2025-01-01')", {}, '2025-01-02T00:00:00Z')).toMatchObject({ fired: true });
  });

  it.each([
    ['args.id == ', 'column 12'],
    ['args.id == shipped', 'column 12. There is no variable "shipped"'],
    ['true &&\n args.id.shout()', 'line 2, column 10. There is no function "shout"'],
    ["reply == ''", 'column 1. A check on a tool has no "reply"'],
    ["args.id.matches('(?=a)')", 'column 17. The pattern is not RE2'],
    ['args.id.matches(args.id)', 'written out in quotes'],
    ['size(args, 1) > 0', 'wrong number of arguments'],
    ['calls.exists(c, true) && c.failed', 'no variable "c"'],
  ])('points out the mistake in %s', (stopWhen, message) => {
    expect(() => run(stopWhen)).toThrow(UsageError);
    expect(() => run(stopWhen)).toThrow(message);
  });

  it('checks a reply only with a check that has no tool', () => {
    const check = compileCheck({ stopWhen: "reply.contains('<call>')" });
    expect(runCheck(check, factsAt(steps, 'So <call>'))).toMatchObject({ fired: true });
    expect(runCheck(check, factsAt(steps, { name: 'cancel', arguments: {} }))).toEqual({ fired: false });
  });

  it('counts the calls before it in the same step as earlier ones', () => {
    const calls = ['a', 'b', 'c'].map((id) => ({ id, name: 'cancel', arguments: { id } }));
    const facts = factsAt(numbered([{ role: 'assistant', text: '', calls }]), { ...calls[1]! });
    expect(facts.calls).toEqual([{ name: 'cancel', args: { id: 'a' }, result: null, failed: false }]);
  });

  const doubled = (first, twice, last) =>
    `cel.bind(a, ${first}, ${`cel.bind(a, ${twice}, `.repeat(25)}${last}${')'.repeat(26)}`;

  it.each([
    'args.n.all(a, args.n.all(b, args.n.all(c, args.n.all(d, true))))',
    doubled("'xxxxxxxx'", 'a + a', "a == ''"),
    doubled('[1]', 'a + a', 'a == []'),
    doubled('[1]', '[a, a]', 'a == a'),
    "args.text.replace('a', args.text) == ''",
    "args.n.exists(a, args.text.matches('(a+)+$'))",
  ])('gives up on work without end: %#', (stopWhen) => {
    const args = { n: Array.from({ length: 500 }, (_, at) => at), text: `${'a'.repeat(20_000)}!` };
    expect(run(stopWhen, args)).toEqual({ error: 'The check took more than 1,000,000 steps.' });
  });

  it('adds amounts of money exactly', () => {
    const cents = fc.array(fc.integer({ min: -1e7, max: 1e7 }), { maxLength: 20 });
    const property = fc.property(cents, (all) => {
      const args = { parts: all.map((one) => one / 100), total: all.reduce((a, b) => a + b, 0) / 100 };
      expect(run('args.parts.sum() != args.total', args)).toEqual({ fired: false });
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('refuses any text with a UsageError, or runs it with no error of its own', () => {
    const words =
      "args calls now . .? id [ ] ( ) , 1 'a' + - ! && == in ? : { } size exists x has seen".split(' ');
    const source = fc.array(fc.constantFrom(...words), { maxLength: 8 }).map((parts) => parts.join(' '));
    const property = fc.property(source, fc.jsonValue(), (stopWhen, args) => {
      try {
        expect(JSON.stringify(run(stopWhen, args as Json))).toMatch(/"fired"|could not be evaluated/);
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
