/** A line with words. */
export interface Line {
  line: string;
  /** Its index among the parts of the text. */
  at: number;
  /** It is never replaced or removed. */
  fixed: boolean;
  isHeading: boolean;
  /** Code, front matter, a comment or our own marked section is still open after it. */
  isBlock: boolean;
}

/** Lines at the even places, and line ends between them. A byte order mark stays in the first. */
export const partsOf = (text: string): string[] => text.split(/(\r\n|\n|\r)/);

export const bulletOf = (line: string): string | undefined => /^\s*(?:[-*+]|\d+[.)]) /.exec(line)?.[0];

const underline = /^ {0,3}(?:=+|-{2,})\s*$/;

/** In order. Headings, the first line, front matter, code, comments and our own marked section are `fixed`. */
export function linesOf(text: string): Line[] {
  let closing: RegExp | undefined;
  return partsOf(text).flatMap((line, at, parts) => {
    if (at % 2 === 1 || !line.trim()) return [];
    const wasOpen = closing !== undefined;
    if (!closing) closing = closingOf(line.trim(), at);
    else if (closing.test(line.trim())) closing = undefined;
    const isBlock = closing !== undefined;
    const isUnderlined = underline.test(parts[at + 2] ?? '') && !/^\s/.test(line) && !bulletOf(line);
    const isHeading = !wasOpen && !isBlock && (/^\s*#/.test(line) || isUnderlined);
    const fixed = at === 0 || wasOpen || isBlock || isHeading || underline.test(line);
    return { line, at, fixed, isHeading, isBlock };
  });
}

function closingOf(line: string, at: number): RegExp | undefined {
  const [fence] = /^(?:`{3,}|~{3,})/.exec(line) ?? [];
  if (fence) return new RegExp(`^${fence}+$`);
  if (at === 0 && line === '---') return /^---$/;
  if (line === '<!-- unrepeat:start -->') return /^<!-- unrepeat:end -->$/;
  return line.startsWith('<!--') && !line.includes('-->') ? /-->/ : undefined;
}

const indentOf = (line: string): number => line.length - line.trimStart().length;

/** The last line of the paragraph, item, table or code that a line belongs to: `item` can follow it, and split nothing. */
export function endOf(lines: readonly Line[], start: Line, item: string): Line {
  let last = start;
  for (const next of lines.slice(lines.indexOf(start) + 1)) {
    const isWithin = indentOf(next.line) > indentOf(item);
    const isIntroduced = last.isHeading || last.line.trimEnd().endsWith(':');
    const goesOn = bulletOf(next.line)
      ? isWithin || (last.isHeading && next.at > last.at + 2)
      : isWithin || isIntroduced || next.at === last.at + 2;
    if (!last.isBlock && (next.isHeading || !goesOn)) break;
    last = next;
  }
  return last;
}

/** It is a table's row, or shares a sentence with a neighbour, so it cannot go alone. */
export function isFragment(lines: readonly Line[], line: Line): boolean {
  const runsOn = (first?: Line, second?: Line): boolean => {
    if (!first || second?.at !== first.at + 2 || first.isHeading || bulletOf(second.line)) return false;
    const isOpen = !/[.!?。！？][\p{P}`]*\s*$/u.test(first.line);
    return isOpen && (/^(?:\s|\p{Ll})/u.test(second.line) || first.line.length > 60) && !second.fixed;
  };
  const at = lines.indexOf(line);
  return /^\s*\|/.test(line.line) || runsOn(lines[at - 1], line) || runsOn(line, lines[at + 1]);
}
