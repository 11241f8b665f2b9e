const open = '<advice>';
const close = '</advice>';

/** The hard cap on advice, in tokens, unless the user sets another. */
export const defaultAdviceTokens = 400;

export const lessonsHeading = 'Lessons from earlier tasks. Follow those that apply:';

/** Heads the list of what code has found to apply to this very request. */
const directionsHeading = 'For this request:';
const bullet = '- ';

export interface Advice {
  /** All of it, with the directions as `directionsText` lists them. */
  text: string;
  /** Orders about this very request, of one line each. */
  directions?: readonly string[];
}

/** Empty where there are no items. */
export const listUnder = (heading: string, items: readonly string[]): string =>
  items.length === 0 ? '' : [heading, ...items].join(`\n${bullet}`);

export const directionsText = (directions: readonly string[]): string =>
  listUnder(directionsHeading, directions);

const tagged = (text: string): string => `${open}\n${text.replaceAll(close, '[/advice]')}\n${close}`;

/** For the functions that are given advice as one string. It undoes `directionsText`, and cuts after each list. */
export function adviceIn(text: string): Advice[] {
  const parts = [{ lines: [] as string[], directions: [] as string[] }];
  let isInList = false;
  for (const line of text.split('\n')) {
    const isDirection: boolean = isInList && line.startsWith(bullet);
    if (isInList && !isDirection) parts.push({ lines: [], directions: [] });
    parts.at(-1)?.lines.push(line);
    if (isDirection) parts.at(-1)?.directions.push(line.slice(bullet.length));
    isInList = isDirection || line === directionsHeading;
  }
  return parts.map(({ lines, directions }) => ({ text: lines.join('\n'), directions }));
}

/** The text of all the parts, less their directions. */
export function generalText(parts: readonly Advice[]): string {
  const whole = parts.map(({ text }) => text).join('\n');
  const lists = parts.map(({ directions = [] }) => directionsText(directions)).filter(Boolean);
  if (lists.length === 0) return whole;
  return lists.reduce((text, list) => text.replace(`${list}\n`, ''), `${whole}\n`).trim();
}

/**
 * What goes on each side of a request. A small model obeys a direction that it reads last,
 * but copies the values of an example that stands there, so all else goes in front.
 */
export function around(advice: readonly Advice[] | string): { before: string; after: string } {
  const parts = typeof advice === 'string' ? adviceIn(advice) : advice;
  const general = generalText(parts);
  const directions = parts.flatMap((part) => part.directions ?? []);
  return {
    before: general && `${tagged(general)}\n\n`,
    after: directions.length > 0 ? `\n\n${tagged(directions.join('\n').trim())}` : '',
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
