import { unique, uniqueBy } from '../../core/lists.js';
import { mentions } from '../../core/text.js';
import { stemOf } from '../../platform/language/words.js';
import type { CommonText } from '../common-text/index.js';
import { tokensIn } from '../common-text/names.js';
import { isIdentifying } from '../common-text/token.js';
import { callsTo, type Insight, type Material, type Solved, share } from './material.js';
import { phrasesOf } from './phrases.js';

const mostCues = 12;
const longestOpening = 400;

/** Lower-case words only: one that is always written with a capital inside a sentence may be a name. */
export function cueWords(opening: string): Set<string> {
  const plain = opening.slice(0, longestOpening).replace(/(?<=[\p{L},] )\p{Lu}\p{L}+/gu, '.');
  return new Set(phrasesOf(plain).filter((phrase) => !phrase.includes(' ')));
}

/** The first few of the words that are common, and that the first task to have them does not use as a name. */
export function firstCommon(
  words: readonly string[],
  tasks: readonly Solved[],
  common: CommonText,
): string[] {
  const cues: string[] = [];
  for (const word of words) {
    if (cues.length === mostCues) break;
    const { opening = '' } =
      tasks.find((task) => mentions(task.opening.slice(0, longestOpening), word)) ?? {};
    const names = tokensIn(opening.slice(0, longestOpening)).filter(isIdentifying);
    if (!names.some(({ key }) => key === word) && common.privateIn(word).length === 0) cues.push(word);
  }
  return cues;
}

/** The words that a rule turns on, then those typical of the tasks in its scope and untypical of the rest. */
export function cuesFor({ scope, triggers = [] }: Insight, { type, background, common }: Material): string[] {
  const inside = scope.map(({ opening }) => cueWords(opening));
  const keys = new Set(scope.map(({ task }) => task));
  const outside = background
    .filter((solved) => !keys.has(solved.task) && !callsTo(type.tool)(solved))
    .map(({ opening }) => cueWords(opening));
  // Recall matches stems, so "book" is no cue where every request speaks of a booking.
  const sides = [inside, outside].map((tasks) => tasks.map((words) => new Set([...words].map(stemOf))));
  const typical = unique(inside.flatMap((words) => [...words]))
    .map((word) => {
      const [here = 0, elsewhere = 0] = sides.map((tasks) =>
        share(tasks, (stems) => stems.has(stemOf(word))),
      );
      // A word of a single task may be a detail of it, or belong to something else that it asked for.
      const tasks = here * inside.length + (inside.length < 3 ? elsewhere * outside.length : 0);
      // One cue is enough to recall a lesson, so most of the tasks that have it must be in scope.
      const telling = here * inside.length >= elsewhere * outside.length;
      return { word, here, elsewhere, sound: telling && Math.round(tasks) >= 2 };
    })
    .filter(({ here, elsewhere, sound }) => sound && here >= 0.1 && here >= 3 * elsewhere)
    .sort((a, b) => b.here - b.elsewhere - (a.here - a.elsewhere));
  const words = typical.map(({ word }) => word);
  return unique([...triggers, ...firstCommon(words, scope, common)]).slice(
    0,
    Math.max(mostCues, triggers.length),
  );
}

/** Words that next to no request has unless it is for the type's tool. */
export function toolCues({ type, cases, background, common }: Material): string[] {
  const all = uniqueBy<Solved>([...cases, ...background], ({ task }) => task);
  const wordsIn = (some: readonly Solved[]): string[] =>
    some.flatMap(({ opening }) => [...cueWords(opening)]);
  const own = wordsIn(all.filter((one, at) => at < cases.length || callsTo(type.tool)(one)));
  const inside = own.map(stemOf);
  const anywhere = wordsIn(all).map(stemOf);
  const count = (stems: readonly string[], word: string): number =>
    stems.filter((one) => one === stemOf(word)).length;
  const telling = unique(own)
    .filter((word) => count(inside, word) >= Math.max(2, 0.9 * count(anywhere, word)))
    .sort((a, b) => count(inside, b) - count(inside, a));
  return firstCommon(telling, all, common);
}
