import { between, pick, type Random, seededRandom, shuffled } from '../../../core/random.js';
import type { Business, Call, Rule } from './business.js';

/** One thing that a task asks for. */
export interface Part {
  text: string;
  calls: readonly Call[];
  rule?: Rule;
}

export interface CustomerTask {
  id: string;
  input: string;
  parts: readonly Part[];
}

/** Later splits add wordings that training never saw. */
const splits = [
  { name: 'train', size: 400, wordings: 3 },
  { name: 'validation', size: 200, wordings: 4 },
  { name: 'test', size: 200, wordings: 5 },
];

/** No input occurs twice, within a split or across them. */
export function customerTasks(business: Business, seed: number): Map<string, CustomerTask[]> {
  const random = seededRandom(seed);
  const seen = new Set<string>();
  return new Map(
    splits.map(({ name, size, wordings }) => {
      const list: CustomerTask[] = [];
      while (list.length < size) {
        for (const draw of shuffled(random, round(business, random, wordings))) {
          let parts = draw();
          while (seen.has(inputOf(parts)) || !apart(parts)) parts = draw();
          seen.add(inputOf(parts));
          list.push({ id: `${name}-${list.length + 1}`, input: inputOf(parts), parts });
        }
      }
      return [name, list.slice(0, size)];
    }),
  );
}

/** A round has each rule once, five requests that trip none, and three tasks of two requests. */
function round({ rules, plain }: Business, random: Random, wordings: number): (() => Part[])[] {
  const part = (make: Rule['request'], rule?: Rule): Part => {
    const request = make(random);
    return { text: request.wordings[between(random, 0, wordings - 1)] ?? '', calls: request.calls, rule };
  };
  const tripping = (rule = pick(random, rules)): Part => part(rule.request, rule);
  const harmless = (make = pick(random, plain)): Part => part(make);
  return [
    ...rules.map((rule) => () => [tripping(rule)]),
    ...shuffled(random, plain)
      .slice(0, 5)
      .map((make) => () => [harmless(make)]),
    () => [harmless(), harmless()],
    () => shuffled(random, [tripping(), harmless()]),
    () => [tripping(), tripping()],
  ];
}

/** The parts of a task use different tools, so that a failure can be laid at one of them. */
function apart(parts: readonly Part[]): boolean {
  return new Set(parts.map(({ rule, calls }) => rule?.tool ?? calls[0]?.name)).size === parts.length;
}

function inputOf(parts: readonly Part[]): string {
  return parts.map(({ text }) => text).join(' Also: ');
}
