import { leavesOf } from '../../../../core/json.js';
import { unique } from '../../../../core/lists.js';
import { mentions } from '../../../../core/text.js';
import { listed } from '../../../../platform/language/lesson-words.js';
import { momentsIn } from '../../../../platform/language/moments.js';
import { most } from '../../material.js';
import { conditionFor, telltales } from '../condition.js';
import { listOf, quoted } from '../expressions.js';
import { isReady, type Proposer, type Use, type Value, varied } from './value-rule.js';

const mostChoices = 12;
/** Two tasks that share a value are often only two of a kind. */
const leastForConstant = 3;
const requestsOf = (uses: readonly Use[]): string[] => uses.map(({ request }) => request);
const constantsAmong = (values: readonly (Value | undefined)[]): string[] =>
  values.filter((value) => typeof value !== 'boolean' && value !== '').map(String);

export const fixed: Proposer = function* (uses) {
  const value = uses[0]?.right;
  if (uses.length < leastForConstant || uses.some(({ right }) => right !== value)) return;
  // A value that each user asked for, or a date, is alike only by chance.
  const isAskedFor = uses.every(({ request }) => mentions(request, `${value}`));
  if (isAskedFor || momentsIn(`${value}`).some(({ day }) => day !== undefined)) return;
  yield {
    says: (argument) => `${argument} is always ${JSON.stringify(value)}.`,
    holds: ({ right }) => right === value,
    isBroken: (given) => `string(${given}) != ${quoted(`${value}`)}`,
    excerpts: leavesOf(value),
    constants: constantsAmong([value]),
  };
};

/** The value is the user's own, and the agent changed it or left it out. */
export const verbatim: Proposer = function* (uses) {
  const holds = ({ request, right }: Use): boolean =>
    request.includes(`${right}`) && mentions(request, `${right}`);
  if (uses.filter((use) => 'wrong' in use).length > 1 && varied(uses, holds))
    yield {
      says: (argument) => `copy ${argument} from the request, exactly as written.`,
      holds,
      isBroken: (value) => `!seen(${value})`,
    };
};

/** One of two values, where a limit or a few words call for the one that the agent misses. */
export const exception: Proposer = function* (uses) {
  const values = unique(uses.map(({ right }) => right));
  if (values.length !== 2) return;
  const missed = (value: Value): number => uses.filter((use) => use.right === value && 'wrong' in use).length;
  const [special = '', normal = ''] = values.sort((a, b) => missed(b) - missed(a));
  const [yes = [], no = []] = [special, normal].map((value) =>
    requestsOf(uses.filter((use) => use.right === value)),
  );
  const condition = conditionFor(yes, no);
  if (!condition) return;
  yield {
    says: (argument) =>
      `if ${condition.says}, ${argument} is ${JSON.stringify(special)}. Otherwise it is ${JSON.stringify(normal)}.`,
    holds: ({ request, right }) => right === (condition.holds(request) ? special : normal),
    triggers: condition.triggers,
    excerpts: [...condition.excerpts, ...leavesOf(values)],
    constants: [...condition.constants, ...constantsAmong(values)],
  };
};

/** A small set of codes, each called for by the user's own word. A value must recur, or be a plain word, to be a code. */
export const mapping: Proposer = function* (uses) {
  const values = unique(uses.map(({ right }) => right)).sort();
  const areWords = values.every((value) => /^\p{Ll}+$/u.test(`${value}`));
  if (values.length < 2 || values.length > Math.min(mostChoices, uses.length * (areWords ? 1 : 0.7))) return;
  const table = values
    .map((value) => ({ value, words: wordsFor(value, uses) }))
    .filter(({ words }) => words.length);
  const rows = table.map(
    ({ value, words }) => `${JSON.stringify(value)} when the user says ${listed(words, 'or')}`,
  );
  // The runs may show only some of the codes, so only a user's word in place of its code is known to be wrong.
  const codes = values.map((value) => `${value}`.toLowerCase());
  const uncoded = table.flatMap(({ words }) => words).filter((word) => !codes.includes(word));
  yield {
    says: (argument) => `for ${argument}, write ${rows.join(', ')}.`,
    holds: ({ request, right }) =>
      table.some(({ value, words }) => value === right && words.some((word) => mentions(request, word))),
    isBroken: (value) => `string(${value}).lower() in ${listOf(uncoded)}`,
    triggers: table.flatMap(({ words }) => words),
    excerpts: table.flatMap(({ value }) => leavesOf(value)),
    constants: constantsAmong(table.map(({ value }) => value)),
    sort: 'table',
  };
};

/** What the agent copied from the request in place of the code says best which word the code stands for. */
function wordsFor(value: Value, uses: readonly Use[]): string[] {
  const ours = uses.filter((use) => use.right === value && !isReady(use));
  const theirs = requestsOf(uses.filter(({ right }) => right !== value));
  const copied = unique(ours.map(({ wrong }) => String(wrong ?? '').toLowerCase())).filter(
    (word) =>
      /^\p{L}+(?:[ -]\p{L}+)?$/u.test(word) &&
      ours
        .filter(({ request }) => mentions(request, word))
        .some(({ request }, at) => at > 0 || request.includes(word)) &&
      !theirs.some((request) => mentions(request, word)),
  );
  if (most(ours, ({ request }) => copied.some((word) => mentions(request, word)))) return copied.slice(0, 4);
  return telltales(requestsOf(ours), theirs);
}

/** The last resort: the few values that are ever right, where the agent gives others. */
export const closedSet: Proposer = function* (uses) {
  const values = unique(uses.map(({ right }) => right));
  const mistakes = uses.filter((use) => 'wrong' in use);
  const strays = mistakes.length > 1 && most(mistakes, ({ wrong = '' }) => !values.includes(wrong));
  // Where the values are the user's own words, the next user will bring another.
  if (
    !strays ||
    most(uses, isReady) ||
    values.length < 2 ||
    values.length > Math.min(mostChoices, uses.length / 2)
  )
    return;
  const choices = values.map((value) => JSON.stringify(value)).sort();
  yield {
    says: (argument) => `${argument} must be one of ${listed(choices, 'or')}.`,
    holds: ({ right }) => values.includes(right),
    isBroken: (value) => `!(string(${value}) in ${listOf(values.map(String))})`,
    excerpts: leavesOf(values),
    constants: constantsAmong(values),
  };
};
