import { UsageError } from '../../core/errors.js';

const start = '<!-- unrepeat:start -->';
const end = '<!-- unrepeat:end -->';

/** A mark counts only on a line of its own, so a file may speak of one. */
const placesOf = (mark: string, text: string): number[] =>
  [...text.matchAll(new RegExp(`(?<=^\ufeff?[ \t]{0,3})${mark}(?=[ \t]*\r?$)`, 'gm'))].map(
    ({ index }) => index,
  );

function boundsIn(text: string): [from: number, to: number] | undefined {
  const starts = placesOf(start, text);
  const ends = placesOf(end, text);
  const [from = 0] = starts;
  const [to = 0] = ends;
  if (starts.length + ends.length === 0) return undefined;
  if (starts.length === 1 && ends.length === 1 && from < to) return [from + start.length, to];
  throw new UsageError(
    `The file's unrepeat section is not marked correctly. It needs one line ${start} and, after it, one line ${end}. Add the missing line or remove the extra one. Nothing was changed.`,
  );
}

export const hasSection = (text: string): boolean => placesOf(start, text).length > 0;

/** What lies between our marks, or else the whole text. */
export const lessonSection = (text: string): string => text.slice(...(boundsIn(text) ?? []));

/** The text with `content` between our marks, which are added at its end if it has none. Its line ends hold. */
export function withSection(text: string, content: string): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const inner = `\n${content}`.replaceAll('\n', lineEnd);
  const bounds = boundsIn(text);
  if (bounds) return text.slice(0, bounds[0]) + inner + text.slice(bounds[1]);
  const gap = text === '' ? '' : text.endsWith('\n') ? lineEnd : lineEnd.repeat(2);
  return text + gap + start + inner + end + lineEnd;
}
