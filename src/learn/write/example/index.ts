import { leavesOf } from '../../../core/json.js';
import { callText } from '../../../core/message.js';
import { mentions } from '../../../core/text.js';
import { wordsOf } from '../../../platform/language/words.js';
import type { CommonText } from '../../common-text/index.js';
import { split } from '../../common-text/split.js';
import { jsonText, keysOf, type Token } from '../../common-text/token.js';
import { argumentOf, type Call } from '../../examine/actions.js';
import { type Insight, type Material, type Solved, wrongIn } from '../material.js';
import { gistOfRequest } from './gist-of-request.js';
import { disguised, followsFrom } from './stand-ins.js';

const longestRequest = 240;
const longestExample = 480;
const salts = [0, 1, 2, 3, 4, 5];

/**
 * One request with the calls that solve it, with stand-ins for its details. It is tested against the
 * rule after the change, so an example never contradicts its lesson.
 */
export function workedExample(
  { scope, shownBy, triggers = [], check }: Insight,
  material: Material,
): string | undefined {
  if (!shownBy) return undefined;
  const { type, common } = material;
  const tasks = material.background.map(({ request, calls }) =>
    [request, ...calls.flatMap((call) => leavesOf(call.arguments))].join('\n'),
  );
  const isConstant = (text: string): boolean => tasks.filter((task) => mentions(task, text)).length >= 3;
  const isMistake = ({ task }: Solved): boolean => material.cases.some((one) => one.task === task);
  // For a value, a task that the agent got wrong shows the point. One in common words gives least away.
  const cost = (one: Solved): number =>
    (isMistake(one) ? 0 : check?.argument ? 1000 : 40) +
    exampleText(one).length +
    20 * wordsOf(one.request).filter((word) => !isConstant(word)).length;
  const candidates = scope
    .filter(
      (one) =>
        one.request.length <= longestRequest && exampleText(one).length <= longestExample && shownBy(one),
    )
    .slice(0, 20)
    .map((one) => ({ one, cost: cost(one) }))
    .sort((a, b) => a.cost - b.cost);
  for (const { one } of candidates) {
    const gist = { ...one, request: gistOfRequest(one, type.tool ?? '', triggers) };
    const hidden = privateIn(one, common).filter(({ key }) => !triggers.includes(key));
    if (turnsOnPrivateWord(one, hidden, material)) continue;
    const example = salts
      .map((salt) => disguised(gist, { salt, isConstant, common, triggers }))
      .find((other) => shownBy(other) && isFitToShow(other, hidden, common));
    if (example) return exampleText(example);
  }
  return undefined;
}

/**
 * The agent copied a private word into an argument whose right value is a code for that word.
 * A stand-in would call for another code, so the example would be false.
 */
function turnsOnPrivateWord({ task }: Solved, hidden: readonly Token[], { cases }: Material): boolean {
  const mistake = cases.find((one) => one.task === task);
  if (!mistake) return false;
  const { call, right } = mistake.finding;
  const words = hidden.map(({ key }) => key).filter((key) => /^\p{L}+$/u.test(key));
  return wrongIn(mistake).some((argument) => {
    const textIn = (made?: Call): string =>
      jsonText((made && argumentOf(made, argument)) ?? '').toLowerCase();
    const copied = words.filter((word) => mentions(textIn(call), word));
    return copied.length > 0 && !copied.some((word) => textIn(right).includes(word));
  });
}

/** Nothing private is left in it, whole or in part, and no word of the request had to be left out. */
function isFitToShow(example: Solved, hidden: readonly Token[], common: CommonText): boolean {
  const parts = hidden.flatMap(({ key, kind }) => (kind === 'identifier' ? partsOf(key) : []));
  const keys = new Set([...keysOf(hidden), ...parts.filter((part) => common.privateIn(part).length > 0)]);
  const shown = textsOf(example)
    .flatMap(split)
    .flatMap(({ key }) => [key, ...partsOf(key)]);
  return example.request !== '' && !example.request.includes('…') && !shown.some((key) => keys.has(key));
}

/** The words and long numbers inside an identifier, less an address's domain, which is judged whole. */
const partsOf = (key: string): string[] => key.replace(/@.*/, '').match(/\p{L}{3,}|\p{N}{4,}/gu) ?? [];

/** A value that follows from the request, such as an amount in cents, is as private as what it follows from. */
function privateIn(solved: Solved, common: CommonText): Token[] {
  const values = solved.calls.flatMap((call) => leavesOf(call.arguments));
  const workedOut = values.filter((value) => followsFrom(solved.request, value)).flatMap(split);
  const [inRequest = [], ...inCalls] = textsOf(solved).map(common.privateIn);
  return [...inRequest, ...inCalls.flat().filter(({ key }) => !workedOut.some((token) => token.key === key))];
}

const textsOf = ({ request, calls }: Solved): string[] => [
  request,
  ...calls.map((call) => jsonText(call.arguments)),
];

function exampleText({ request, calls }: Solved): string {
  return `"${request.replace(/\s+/g, ' ').trim()}" -> ${calls.map(callText).join(', then ') || 'no call'}`;
}
