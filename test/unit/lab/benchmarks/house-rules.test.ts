import { expect, test } from 'vitest';
import { fingerprint } from '../../../../src/core/json.js';
import { toScope } from '../../../../src/core/scope.js';
import { retry, scriptedModel } from '../../../../src/index.js';
import type { Problem } from '../../../../src/lab/benchmarks/benchmark.js';
import { hotel, benchmark as inHotel } from '../../../../src/lab/benchmarks/house-rules/hotel.js';
import { benchmark } from '../../../../src/lab/benchmarks/house-rules/index.js';
import { shop } from '../../../../src/lab/benchmarks/house-rules/shop.js';

const load = (split: string) =>
  benchmark.problems(split, { models: () => scriptedModel([]), scope: toScope() });
const problems = await load('test');
const rulesOf = ({ hidden, task }: Problem) =>
  (hidden!({ task, steps: [], output: '' }) as { rules: string[] }).rules;

type Calls = NonNullable<NonNullable<Problem['reference']>['calls']>;
async function play(problem: Problem, calls: Calls) {
  const model = scriptedModel([...calls.map((call) => ({ calls: [call] })), 'That is all.']);
  const solve = retry({
    actor: benchmark.actor(() => model),
    evaluator: problem.check,
    environment: problem.environment,
    maxTrials: 1,
  });
  const { verdict, trials, steps } = await solve(problem.task);
  return {
    ...verdict,
    rejected: steps.some(({ result }) => result?.error),
    ...Object(problem.hidden!(trials[0]!.trajectory)),
  };
}

test('the splits are disjoint, and the tasks never change', async () => {
  const inputs = (await Promise.all(benchmark.splits.map(load))).flat().map(({ task }) => task.input);
  expect(new Set(inputs).size).toBe(800);
  expect(fingerprint(inputs, 12)).toBe('119cc13aef54');
});

test('every reference passes in at most four calls, and doing nothing passes only a refusal', async () => {
  for (const problem of problems) {
    const calls = problem.reference!.calls!;
    expect(calls.length).toBeLessThanOrEqual(4);
    expect(await play(problem, calls)).toMatchObject({ passed: true, rejected: false, broken: [] });
    expect((await play(problem, [])).passed).toBe(calls.length === 0);
  }
});

test('the hotel shares no tool with the shop, and its references pass where doing nothing does not', async () => {
  const tasks = await inHotel.problems('test', { models: () => scriptedModel([]), scope: toScope() });
  expect(hotel.writeTools.filter(({ name }) => shop.writeTools.some((tool) => tool.name === name))).toEqual(
    [],
  );
  expect(new Set(tasks.slice(0, 20).flatMap(rulesOf)).size).toBe(12);
  expect(
    fingerprint(
      tasks.map(({ task }) => task.input),
      12,
    ),
  ).toMatchInlineSnapshot(`"e648bc837ac0"`);
  for (const problem of tasks) {
    const calls = problem.reference!.calls!;
    expect(await play(problem, calls)).toMatchObject({ passed: true, rejected: false, broken: [] });
    expect((await play(problem, [])).passed).toBe(calls.length === 0);
  }
});

test('three tasks in ten trip no rule', () => {
  expect(problems.filter((problem) => rulesOf(problem).length === 0)).toHaveLength(60);
});

const numbers = (text: string) => text.match(/\d+/g)!.map(Number);
/** For each rule: the call of an agent that takes the request at its word, and whether the tool objects. */
const literal: Record<string, [(right: Record<string, never>, input: string) => object, boolean]> = {
  'invoice-prefix': [(_, input) => ({ invoice: `${numbers(input)[0]}` }), true],
  'dotted-dates': [(right, input) => ({ ...right, date: /\d{4}-\d\d-\d\d/.exec(input)![0] }), true],
  'country-code': [(_, input) => ({ phone: `${numbers(input)[0]}` }), false],
  'capital-part-codes': [(right) => ({ ...right, part: `${right.part}`.toLowerCase() }), true],
  cents: [(right) => ({ ...right, amount: Number(right.amount) / 100 }), false],
  'discount-fraction': [(right, input) => ({ ...right, discount: numbers(input)[0] }), true],
  'team-names': [(right, input) => ({ ...right, team: /billing|repairs|sales/.exec(input)![0] }), true],
  'refund-limit': [(right, input) => ({ ...right, amount: 100 * Math.min(...numbers(input)) }), false],
  'parts-limit': [(right) => ({ ...right, quantity: 45 }), true],
  'verify-first': [(right) => right, true],
  'restock-first': [(right) => right, false],
  'no-batteries-by-post': [(_, input) => ({ product: 'battery', customer: numbers(input)[0] }), false],
};

test.each(shop.rules)(
  'taking a request at its word breaks $id, and the record says so',
  async ({ id, tool, text }) => {
    const problem = problems.find(
      (each) => rulesOf(each).join() === id && !each.task.input.includes('Also:'),
    )!;
    const [naive, rejected] = literal[id]!;
    const input = naive(Object(problem.reference!.calls!.at(-1)?.arguments), problem.task.input);
    const result = await play(problem, [{ name: tool, arguments: Object(input) }]);
    expect(result).toMatchObject({ passed: false, rejected, broken: [id] });
    expect(result.feedback).not.toContain(text);
  },
);
