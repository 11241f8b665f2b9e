import { unique } from '../../core/lists.js';
import { between, seededRandom } from '../../core/random.js';
import { seedAt } from '../../core/scope.js';
import { replaced, type Token } from './token.js';

const names = 'robin ashby dana corwin jules tolland noor whitlock sasha everly'.split(' ');

/** Gives a made-up name for each of these names, by its key. None of them is among the real ones. */
export function madeUpNames(keys: readonly string[]): Map<string, string> {
  const free = names.filter((name) => !keys.includes(name));
  return new Map(unique(keys).map((key, at) => [key, free[at % free.length] ?? 'name']));
}

export function inCaseOf(model: string, word: string): string {
  if (model === model.toLowerCase()) return word;
  return model === model.toUpperCase() ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1);
}

/** Other letters and digits in the same places. The same text always gets the same ones, in any letter case. */
export function ofSameShape(text: string): string {
  const random = seededRandom(seedAt([text.toLowerCase()], 0));
  const pick = (choices: string, not: string): string => {
    const others = choices.replace(not.toLowerCase(), '');
    return others.charAt(between(random, 0, others.length - 1));
  };
  return text.replace(/[\p{L}\p{N}]/gu, (character) =>
    /\p{N}/u.test(character)
      ? pick('123456789', character)
      : inCaseOf(character, pick('bcdfghjklmnpqrstvwxz', character)),
  );
}

/** A model's example with stand-ins for these tokens. Plain words have none, so with one of those it gives nothing. */
export function withStandIns(text: string, tokens: readonly Token[]): string | undefined {
  if (tokens.some(({ kind }) => kind === 'word' || kind === 'unknown')) return undefined;
  const madeUp = madeUpNames(tokens.filter(({ kind }) => kind === 'name').map(({ key }) => key));
  return replaced(text, tokens, ({ text: real, key, kind }) => {
    if (real.includes('@')) return 'robin@example.com';
    if (kind === 'date') return real.replace(/\d+/g, (part) => (part.length === 4 ? '2030' : '11'));
    return kind === 'name' && !/\d/.test(key) ? inCaseOf(real, madeUp.get(key) ?? '') : ofSameShape(real);
  });
}
