import { UsageError } from '../../core/errors.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { columnName } from '../../platform/files/table.js';
import {
  type Field,
  isList,
  nameOf,
  numberOf,
  objectOf,
  objectsOf,
  outcomeOf,
  textOf,
  unwrapped,
} from '../values.js';
import type { Outcomes } from './outcomes.js';

/** Some scores also have a label, such as Inspect's `C` for 1, or their author's comment. */
type Score = { value?: Field; label?: Field; comment?: Field };

interface Test {
  name: string;
  /** Undefined for a value that the test cannot judge. */
  holds(score: Score): boolean | undefined;
}

/** A rule on a trace's scores, such as `correctness >= 0.8 and toxicity < 0.2`. A trace that lacks one gets no verdict from it. */
export function passIf(rule: string): Outcomes {
  const tests = rule.split(/ and |&&/i).map((clause) => testOf(clause.trim(), rule));
  const seen = new Set<string>();
  let judged = 0;
  let missed = 0;
  return {
    verdictFor({ scores = {}, source }) {
      const values = tests.map(({ name }) => scoreIn(scores, name));
      const results = tests.map((test, at) => values[at] && test.holds(values[at]));
      if (results.includes(undefined) && !results.includes(false)) {
        if (source.parent !== undefined) return undefined;
        if (missed < 100) for (const name of scoreNames(scores)) seen.add(name);
        missed++;
        return undefined;
      }
      judged++;
      const passed = !results.includes(false);
      const comments = values.flatMap(
        (score, at) => (results[at] === passed && nameOf(score?.comment)) || [],
      );
      const feedback = comments.join('\n') || undefined;
      return { passed, judge: 'tool', by: rule, score: numberOf(values[0]?.value), feedback };
    },
    warning() {
      if (missed === 0) return undefined;
      const others =
        seen.size > 0 ? `They have: ${[...seen].slice(0, 12).join(', ')}.` : 'They have no scores.';
      return `The rule "${rule}" could not be applied to ${missed} of ${missed + judged} runs. ${others}`;
    },
  };
}

const orders: Record<string, (a: number, b: number) => boolean> = {
  '>=': (a, b) => a >= b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '<': (a, b) => a < b,
};

function testOf(clause: string, rule: string): Test {
  const [name = '', operator, written = '', ...rest] = clause
    .split(/(>=|<=|==|!=|[<>=])/)
    .map((part) => part.trim().replace(/^(["'])(.*)\1$/, '$2'));
  const order = orders[operator ?? ''];
  const bound = numberOf(written);
  if (
    !name ||
    rest.length > 0 ||
    / or |\|\|/i.test(clause) ||
    (operator && !written) ||
    (order && bound === undefined)
  ) {
    throw new UsageError(
      `Cannot read the rule "${rule}". Write one such as "reward >= 0.8", "grade = good" or "safe and rating > 3".`,
    );
  }
  if (!operator) return { name, holds: ({ value, label }) => outcomeOf(value) ?? outcomeOf(label) };
  if (!order)
    return {
      name,
      holds: ({ value, label = value }) =>
        (equal(value, written) || equal(label, written)) === (operator !== '!='),
    };
  return {
    name,
    holds({ value }) {
      const score = typeof value === 'boolean' ? Number(value) : numberOf(value);
      return score === undefined ? undefined : order(score, bound ?? 0);
    },
  };
}

function equal(value: Field, written: string): boolean {
  const meaning = (given: Field): Field =>
    outcomeOf(given) ?? numberOf(given) ?? textOf(given).trim().toLowerCase();
  return meaning(value) === meaning(written);
}

/** By its name as typed or as a table's column, or a dotted path, at the top or under `scores` or `metadata`. */
function scoreIn(scores: JsonObject, name: string): Score | undefined {
  const inside = (holder: Field, key: string): Field =>
    Object.entries(named(holder)).find(([other]) => columnName(other) === columnName(key))?.[1];
  return [scores, scores.scores, scores.metadata]
    .map((holder) => inside(holder, name) ?? name.split('.').reduce(inside, holder))
    .map((value) => (isObject(value) ? value : { value }))
    .find(({ value }) => value != null);
}

/** Scores are kept as an object, or as a list of `{name, value}`. A table holds either as text. */
function named(given: Field): JsonObject {
  const scores = unwrapped(given);
  if (!isList(scores)) return objectOf(scores);
  return Object.fromEntries(
    objectsOf(scores).map((each) => [textOf(each.name ?? each.key), each.value ?? each.score]),
  );
}

export function scoreNames(scores: JsonObject): string[] {
  const all = Object.entries({ ...named(scores.metadata), ...named(scores.scores), ...scores });
  return all
    .map(([name, value]) => [name, isObject(value) ? value.value : value] as const)
    .filter(([, value]) => value != null && typeof value !== 'object' && textOf(value).length < 20)
    .map(([name]) => name);
}
