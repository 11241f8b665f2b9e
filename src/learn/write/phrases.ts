import { mentions } from '../../core/text.js';
import { isCommon, wordsOf } from '../../platform/language/words.js';

/** Words that carry meaning, alone and in pairs. What may be a person's name or an identifier is left out. */
export function phrasesOf(request: string): string[] {
  const plain = request.replace(/\S*[\d@_]\S*|(?<=[\p{L},] )\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+/gu, '.');
  return plain.split(/[^\p{L} ]+/u).flatMap((clause) =>
    wordsOf(clause).flatMap((word, at, words) => {
      const next = words[at + 1];
      if (isCommon(word) || word.length < 3 || !mentions(request, word)) return [];
      return next && !isCommon(next) ? [word, `${word} ${next}`] : [word];
    }),
  );
}
