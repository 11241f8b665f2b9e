// Scores what `learn` finds in house-rules runs against the hidden record of the rules that they broke.
// Usage: npx tsx bench/house-rules-types.ts [--lessons] [trace files or stores = examples/house-rules/runs.jsonl]
// A lesson covers a rule if its own words, less its example and any quoted error, hold the rule's constants exactly, and over half
// of the runs that it cites broke that rule. The index over all failures treats those that broke no rule as one group.
import { parseArgs } from 'node:util';
import { type Lesson, lessonText } from '../src/core/lesson.js';
import { prevailingFaults } from '../src/core/taxonomy.js';
import { shop } from '../src/lab/benchmarks/house-rules/shop.js';
import { learn } from '../src/learn/index.js';
import { adjustedRand } from '../src/platform/statistics/adjusted-rand.js';
import { storeOf, tracesIn } from './stores.js';

/** What a lesson has to say, outside its example and any quoted error, to state a rule. A limit must be exact. */
const statements: Record<string, readonly RegExp[]> = {
  'invoice-prefix': [/INV-/],
  'dotted-dates': [/DD\.MM\.YYYY/],
  'country-code': [/\+1\b/],
  'capital-part-codes': [/capital|upper.?case/i],
  cents: [/times 100\b|cents/],
  'discount-fraction': [/divided by 100\b|fraction/],
  'team-names': [
    /accounts[^,]*billing|billing[^,]*accounts/,
    /workshop[^,]*repairs|repairs[^,]*workshop/,
    /storefront[^,]*sales|sales[^,]*storefront/,
  ],
  'refund-limit': [/(?:more than|over) \$200\b/, /ask_manager/],
  'parts-limit': [/(?:at most|`quantity`) 40\b/],
  'verify-first': [/verify_customer.*change_email/],
  'restock-first': [/restock_order.*cancel_order/],
  'no-batteries-by-post': [/batter/, /do not|never|decline|make no call/i],
};

const { values, positionals } = parseArgs({
  options: { lessons: { type: 'boolean' } },
  allowPositionals: true,
});
const traces = await tracesIn(
  ...(positionals.length > 0 ? positionals : ['examples/house-rules/runs.jsonl']),
);
const { store, ids } = await storeOf(traces);
const { lessons } = await learn(store);

const failures = new Map<string, { broken: string[]; type: string }>();
for (const [at, { verdict, hidden }] of traces.entries()) {
  const id = ids[at] as string;
  if (verdict?.passed !== false) continue;
  const [decisive] = prevailingFaults(await store.taxonomy.diagnoses([id]));
  failures.set(id, { broken: (hidden as { broken: string[] }).broken, type: decisive?.type ?? 'none' });
}
await store.close();

/** The rules that a run broke are its label together, so breaking none, or a pair, is a group of its own. */
function agreement(fewest: number, most: number): { failures: number; adjustedRand: number } {
  const chosen = [...failures.values()].filter(
    ({ broken }) => broken.length >= fewest && broken.length <= most,
  );
  const index = adjustedRand(chosen.map(({ broken, type }) => [broken.toSorted().join(), type]));
  return { failures: chosen.length, adjustedRand: Number(index.toFixed(3)) };
}

/** A lesson covers a rule if it states it, and over half of the runs that it cites broke it. */
function covers({ when, rule, evidence }: Lesson, id: string): boolean {
  const own = lessonText({ when, rule }).replace(/ This avoids the error .*/, '');
  const broke = evidence.filter(({ trajectory }) => failures.get(trajectory)?.broken.includes(id));
  return broke.length * 2 > evidence.length && (statements[id]?.every((part) => part.test(own)) ?? false);
}

console.table({
  'broke one rule': agreement(1, 1),
  'broke a rule or more': agreement(1, Infinity),
  'all, with "no rule" as one group': agreement(0, Infinity),
});
const rules = shop.rules.map(({ id }) => id);
const missed = rules.filter((id) => !lessons.some((lesson) => covers(lesson, id)));
const others = lessons.filter((lesson) => !rules.some((id) => covers(lesson, id)));
console.log(
  `Lessons cover ${rules.length - missed.length} of ${rules.length} rules. Missed: ${missed.join(', ') || 'none'}.`,
);
console.log(`${others.length} of ${lessons.length} lessons cover no rule.`);
for (const lesson of values.lessons ? lessons : []) {
  const notes = [lesson.toolFix && `In the tool: ${lesson.toolFix}`].filter(Boolean);
  console.log(['', `[${rules.filter((id) => covers(lesson, id))}]`, lesson.text, ...notes].join('\n'));
}
