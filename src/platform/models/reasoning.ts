const tag = '(?:think|thinking|thought|reasoning)';
const block = new RegExp(`^[ \\t]*(?:<${tag}>[^]*?(?:</${tag}>|(?![^]))\\s*)+`, 'gim');
const firstTag = /<think>|(?<![ `'"])<\/think>|<\/think>$/im;
const startsAsData = /^\s*(?:[{[]|```)/;

/**
 * Removes reasoning blocks: closed, never closed, or opened by the chat template so that only the end shows.
 * A tag in the middle of a line, or in a reply that starts as JSON or code, is being quoted and stays.
 */
export function withoutReasoning(text: string): string {
  if (startsAsData.test(text)) return text;
  const first = firstTag.exec(text);
  const opened = first?.[0][1] === '/' ? text.slice(first.index + first[0].length).trimStart() : text;
  return opened.replace(block, '');
}
