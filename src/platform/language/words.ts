import { stem } from 'porter2';

const commonWords = new Set(
  `a about after all also am an and any are as at be because been but by can could d did do does for from get got
  had has have he hello her here hey hi him his how i if in into is it its just kindly let like ll m me my need
  needs now of on one or our out please re s she should so some t than thank thanks that the their them then there
  these they this to up us ve want wants was we were what when which who will with would you your not no yes don didn think really sure
  know make made try tell help assist possible more most other another anything few way even`.split(/\s+/),
);

export const isCommon = (word: string): boolean => commonWords.has(word);

const letters = /\p{L}[\p{L}\p{M}]*/gu;

/** Scripts that put no space between words. */
export const unspaced =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** The segmenter's time grows with the square of a text's length, so it is given no more than this at once. */
const piece = /.{1,500}/gu;

let segmenter: Intl.Segmenter | undefined;

/** Words in lower case, without digits. `getOrder_id` is three words, and so is `注文を返品`. */
export function wordsOf(text: string): string[] {
  const lowerCase = text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase();
  const runs = lowerCase.match(letters) ?? [];
  return unspaced.test(text) ? runs.flatMap(segmented) : runs;
}

function segmented(run: string): string[] {
  if (!unspaced.test(run)) return [run];
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  const words: string[] = [];
  for (const [part] of run.matchAll(piece)) {
    for (const { segment } of segmenter.segment(part)) words.push(segment);
  }
  return words;
}

const english = /^[a-z]*$/;

/** The Porter2 stem of a word in lower case, by which "ship" meets "shipped". A stem need not begin its word. */
export function stemOf(word: string): string {
  // Porter2 knows only English. Elsewhere, forms of a word mostly share their first letters.
  if (!english.test(word)) return word.slice(0, 5);
  // Porter2 takes these for forms of "ad".
  if (word === 'added' || word === 'adding') return 'add';
  return stem(word);
}

/** What a text is about: the stems of its words, less the common ones. */
export function stemsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !isCommon(word))
    .map(stemOf);
}
