import { isObject } from '../../../core/json.js';
import type { Trajectory, Verdict } from '../../../core/trial.js';
import { react } from '../../actors/react.js';
import type { Benchmark, Problem } from '../benchmark.js';
import { booksAfter, openBooks } from './books.js';
import type { Business } from './business.js';
import { shop } from './shop.js';
import { type CustomerTask, customerTasks } from './tasks.js';

/** A back office with rules that stand in no prompt, and can be learned only by breaking them. */
export function houseRules(name: string, business: Business, seed: number): Benchmark {
  return {
    name,
    splits: ['test', 'train', 'validation'],
    usual: { reply: 20, calls: 2, result: 10 },
    problems: async (split) =>
      (customerTasks(business, seed).get(split) ?? []).map((customerTask) => problem(business, customerTask)),
    actor: (models) => react({ model: models('actor'), maxActions: 6, maxRepeats: 2, maxTokens: 120 }),
  };
}

export const benchmark = houseRules('house-rules', shop, 1);

function problem(business: Business, customerTask: CustomerTask): Problem {
  const calls = customerTask.parts.flatMap((part) => part.calls);
  return {
    task: { id: customerTask.id, input: customerTask.input },
    environment: () => openBooks(business),
    check: async (trajectory, { state }) => audit(state as string[], booksAfter(business, calls), trajectory),
    reference: { calls },
    hidden: (trajectory) => ({
      rules: customerTask.parts.flatMap(({ rule }) => rule?.id ?? []),
      broken: brokenRules(business, customerTask, trajectory),
    }),
  };
}

/** The feedback is what an owner would notice: what happened, never the rule or the right call. */
function audit(books: readonly string[], wanted: readonly string[], { ending }: Trajectory): Verdict {
  const unwanted = books.filter((line) => !wanted.includes(line));
  const missing = wanted.filter((line) => !books.includes(line));
  const complaints = [
    ...unwanted.map((line) => `You ${line}. The owner did not want that.`),
    ...(unwanted.length === 0 && missing.length > 0 ? ['The request was not carried out in full.'] : []),
    ...(wanted.length === 0 && ending !== 'finished' ? ['You gave no reply.'] : []),
  ];
  return complaints.length === 0
    ? { passed: true, judge: 'oracle' }
    : { passed: false, judge: 'oracle', feedback: complaints.join(' ') };
}

/** A rule is broken when the agent used its tool, and that part of the task came out wrong. */
function brokenRules(business: Business, { parts }: CustomerTask, { steps }: Trajectory): string[] {
  const answered = steps.filter((step, at) => step.calls && steps[at + 1]?.result);
  const made = answered
    .flatMap(({ calls }) => calls ?? [])
    .map(({ name, arguments: input }) => ({ name, arguments: isObject(input) ? input : {} }));

  return parts.flatMap(({ rule, calls }) => {
    if (!rule || !made.some(({ name }) => name === rule.tool)) return [];
    const tools = [rule.tool, ...calls.map(({ name }) => name)];
    const books = booksAfter(
      business,
      made.filter(({ name }) => tools.includes(name)),
    );
    return books.sort().join() === booksAfter(business, calls).sort().join() ? [] : [rule.id];
  });
}
