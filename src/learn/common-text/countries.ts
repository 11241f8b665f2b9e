import { escaped } from '../../core/text.js';
import { lexicon } from './lexicon.js';
import { endOf, type Token } from './token.js';

const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
let pattern: RegExp | undefined;

/** Their English names, less those that are first names too, such as Jordan. */
function countryPattern(): RegExp {
  const regions = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
  const names = letters
    .flatMap((first) => letters.flatMap((second) => regions.of(first + second) ?? []))
    .filter((name) => !lexicon().firstNames.has(name.toLowerCase()))
    .sort((a, b) => b.length - a.length);
  return new RegExp(String.raw`(?<![\w@.])(?:${names.map(escaped).join('|')})(?![\w@])`, 'gi');
}

/** Where each country that the text names lies among its tokens. The end is the place after its last word. */
export function countriesIn(text: string, tokens: readonly Token[]): { start: number; end: number }[] {
  pattern ??= countryPattern();
  const found = [...text.matchAll(pattern)];
  if (found.length === 0) return [];
  const starts = new Map(tokens.map(({ at }, place) => [at, place]));
  const ends = new Map(tokens.map((token, place) => [endOf(token), place + 1]));
  return found.flatMap(({ 0: name, index }) => {
    const [start, end] = [starts.get(index), ends.get(index + name.length)];
    return start === undefined || end === undefined ? [] : { start, end };
  });
}
