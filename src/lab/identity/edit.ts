import type { Evidence } from '../../core/lesson.js';
import { endOf, type Line, linesOf, partsOf } from './lines.js';
import { copiesOf, located, type Place, placeOf } from './place.js';

/** What each file is for. */
export const purposes = {
  'SOUL.md': 'who the agent is: its values, manner and limits',
  'AGENTS.md': 'how it works: steps and rules for its tasks and tools',
  'MEMORY.md': 'what it must remember: facts about its users and its world',
} as const;

export type IdentityFile = keyof typeof purposes;
export type Identity = Partial<Record<IdentityFile, string>>;

/** One line added, replaced or removed. Lines are named by their words, so a person's edits elsewhere do not matter. */
export interface Change {
  /** The line that goes. */
  old?: string;
  /** The line that comes. */
  line?: string;
  /** For a line that only comes or only goes, the last line with words before it. */
  after?: string;
  /** Which copy is meant: of `old`, or else of `after`. Once the change is made, it is the same for its reverse. */
  place?: Place;
  /** For putting back a removed line exactly: the blank lines between `after` and it, the line end before it, and how many copies stayed. */
  gap?: { blanks: number; lineEnd: string; twins: number };
  /** Taking this line away takes our heading too, if nothing else is under it. */
  tidies?: boolean;
  /** The file was not Unicode, which what is left of it may no longer show. */
  isNarrow?: boolean;
}

export interface Edit extends Change {
  id: string;
  file: IdentityFile;
  reason: string;
  evidence: readonly Evidence[];
}

type Outcome = { text: string; made: Change } | undefined;

/** Over the lines that have no other place. */
const ownHeading = 'Lessons from past runs';
const isOwn = ({ line, isHeading }: Line): boolean => isHeading && line.replace(/^#+ /, '') === ownHeading;

/** The text with the change, and the change as it was made. Nothing where it has no place, or its line is gone or in doubt. */
export function changed(text: string, change: Change): Outcome {
  const { old, line, gap } = change;
  const parts = partsOf(text);
  const lines = linesOf(text);
  if (old === undefined)
    return line === undefined ? undefined : (gap ? putBack : added)(parts, lines, { ...change, line });
  const found = located(lines, old, change.place);
  if (!found || found.fixed) return undefined;
  if (line === undefined) return removed(parts, lines, found, change);
  return outcome(parts.with(found.at, line), found.at, change);
}

export const reversed = ({ old, line, ...place }: Change): Change => ({ ...place, old: line, line: old });

/** The line at `at` is the one that an undo will look for. */
function outcome(parts: readonly string[], at: number | undefined, made: Change): Outcome {
  const text = parts.join('');
  // A CR and an LF that have met are now one line end, which no undo could part.
  if (partsOf(text).length !== parts.length) return undefined;
  const lines = linesOf(text);
  const line = lines.find((one) => one.at === at);
  return { text, made: { ...made, place: line && placeOf(lines, line) } };
}

function added(parts: string[], lines: readonly Line[], change: Change & { line: string }): Outcome {
  const { line, after, place } = change;
  if (copiesOf(lines, line).some(({ fixed }) => !fixed)) return undefined;
  const own = lines.findLast(isOwn);
  const section = own && sectionOf(lines, own);
  const start = located(lines, after, place) ?? section?.at(-1);
  const last = start ? endOf(lines, start, line) : lines.at(-1);
  if (last?.isBlock) return undefined;

  const coming = start ? [line] : ['', headingFor(lines), '', line];
  const at = last?.at ?? 0;
  parts.splice(at + 1, 0, ...coming.flatMap((one) => [parts[1] ?? '\n', one]));
  const made = { line, after: start ? last?.line : coming[1], tidies: section?.length !== 1 };
  return outcome(parts, at + 2 * coming.length, made);
}

/** A heading and its lines, as far as the next heading or block. */
function sectionOf(lines: readonly Line[], heading: Line): Line[] {
  const rest = lines.slice(lines.indexOf(heading));
  const end = rest.findIndex((one) => one !== heading && (one.isHeading || one.isBlock));
  return end < 0 ? rest : rest.slice(0, end);
}

/** It stands under the file's title, and under no other heading. */
function headingFor(lines: readonly Line[]): string {
  const [, ...headings] = lines.filter(({ isHeading }) => isHeading);
  return `${headings.some(({ line }) => !line.startsWith('##')) ? '#' : '##'} ${ownHeading}`;
}

function removed(parts: string[], lines: readonly Line[], found: Line, { tidies }: Change): Outcome {
  const before = lines[lines.indexOf(found) - 1];
  if (tidies && before && isOwn(before) && sectionOf(lines, before).length === 2) {
    const isAsWritten =
      found.at === before.at + 4 && before.at >= 4 && !parts[before.at - 2] && !parts[before.at + 2];
    if (isAsWritten) return outcome(parts.toSpliced(before.at - 3, 8), undefined, { old: found.line });
  }
  const [lineEnd = '\n'] = parts.splice(found.at - 1, 2);
  const blanks = (found.at - (before?.at ?? 0)) / 2 - 1;
  const gap = { blanks, lineEnd, twins: copiesOf(lines, found.line).length - 1 };
  return outcome(parts, before?.at, { old: found.line, after: before?.line, gap });
}

/** Where the line before it is gone, it follows the nearest that is left. */
function putBack(parts: string[], lines: readonly Line[], change: Change & { line: string }): Outcome {
  const { line, after, place, gap } = change;
  if (!gap || copiesOf(lines, line).length > gap.twins) return undefined;
  const near = place?.above.map((one) => located(lines, one)).find(Boolean);
  const before = located(lines, after, place) ?? (near && endOf(lines, near, line));
  if (after !== undefined && (!before || before.isBlock)) return undefined;
  let at = before?.at ?? 0;
  for (let blanks = gap.blanks; blanks > 0 && parts[at + 2]?.trim() === ''; blanks--) at += 2;
  return outcome(parts.toSpliced(at + 1, 0, gap.lineEnd, line), at + 2, change);
}
