const wordsIn = (name: string): string[] =>
  name
    .replace(/([\p{Ll}\p{N}])(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, '$1$3 $2$4')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [name];

/** `cancel_order`, `cancelOrder` and `Cancel-Order` are one name. */
export const isSameName = (one: string, other: string): boolean =>
  wordsIn(one).join('') === wordsIn(other).join('');

/**
 * Also true behind a namespace, on either side. Hosts join a server's name to its tool's in every way,
 * as in `mcp__shop__cancel_order`, `shop.cancelOrder` and `shop_cancel_order`, so any words in front count as one.
 */
export function mayName(given: string, tool: string): boolean {
  const wanted = wordsIn(given).join('');
  const words = wordsIn(tool);
  let ending = '';
  for (const word of words.toReversed()) {
    ending = word + ending;
    if (ending.length >= wanted.length) break;
  }
  return ending === wanted || isSameName(given.split(/__|[./:]/).at(-1) ?? given, tool);
}
