const commonWords = new Set(
  `a about after all also am an and any are as at be because been but by can could d did do does for from get got
  had has have he hello her here hey hi him his how i if in into is it its just kindly let like ll m me my need
  needs now of on one or our out please re s she should so some t than thank thanks that the their them then there
  these they this to up us ve want wants was we were what when which who will with would you your not no yes don didn think really sure
  know make made try tell help assist possible more most other another anything few way even`.split(/\s+/),
);

export const isCommon = (word: string): boolean => commonWords.has(word);

/** Runs of letters, in lower case. `getOrder_id` is three words. */
export function wordsOf(text: string): string[] {
  return (
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

/** Enough of a word for "cancel" to meet "cancelled". */
export const stemOf = (word: string): string => word.replace(/(ing|ied|ed|es|e|s|y)$/, '').slice(0, 5);

/** What a text is about: the stems of its words, less the common ones. */
export const stemsOf = (text: string): string[] =>
  wordsOf(text).flatMap((word) => (isCommon(word) ? [] : stemOf(word)));
