const open = '<advice>';
const close = '</advice>';

/** Heads the list of what code has found to apply to this very request. */
export const directionsHeading = 'For this request:';
const directions = new RegExp(`^${directionsHeading}((?:\\n- .*)+)\\n?`, 'gm');

const tagged = (text: string): string => `${open}\n${text.replaceAll(close, '[/advice]')}\n${close}`;

/**
 * What goes on each side of a request. A small model obeys a direction that it reads last,
 * but copies the values of an example that stands there, so all else goes in front.
 */
export function around(advice: string): { before: string; after: string } {
  const listed = [...advice.matchAll(directions)].map(([, items]) => items).join('');
  const rest = listed ? advice.replace(directions, '').trim() : advice;
  return {
    before: rest && `${tagged(rest)}\n\n`,
    after: listed && `\n\n${tagged(listed.replace(/^- /gm, '').trim())}`,
  };
}

/** Our actors add advice to the task like this, so that `withoutAdvice` can take it out again. */
export function advised(input: string, advice: string): string {
  const { before, after } = around(advice);
  return before + input + after;
}

/** Where the block that follows a request begins, or -1. */
const trailingAt = (text: string): number =>
  text.endsWith(`\n${close}`) ? text.lastIndexOf(`\n\n${open}\n`) : -1;

export const isAdvised = (text: string): boolean => text.startsWith(`${open}\n`) || trailingAt(text) >= 0;

/** Learning from our own advice would only feed it back to us. */
export function withoutAdvice(whole: string): string {
  const text = cut(whole, trailingAt(whole));
  const start = text.indexOf(`${open}\n`);
  if (start < 0 || !text.includes(close, start)) return text;
  const rest = withoutFirst(text.slice(start));
  // A reflection's note may stand right beside the lessons.
  return text.slice(0, start) + (rest.startsWith(`${open}\n`) ? withoutFirst(rest) : rest);
}

const withoutFirst = (text: string): string => cut(text, 0).replace(/^\n+/, '');

/** Leaves out from `start` to the next closing tag, if there are both. */
function cut(text: string, start: number): string {
  const end = start < 0 ? -1 : text.indexOf(close, start);
  return end < 0 ? text : text.slice(0, start) + text.slice(end + close.length);
}
