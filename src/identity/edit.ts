import type { Evidence } from '../core/lesson.js';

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
  /** For putting back a removed line exactly: the blank lines between `after` and it, and the line end before it. */
  gap?: { blanks: number; lineEnd: string };
}

export interface Edit extends Change {
  id: string;
  file: IdentityFile;
  reason: string;
  evidence: readonly Evidence[];
}

/** Lines at the even places, and line ends between them. A byte order mark stays in the first. */
const partsOf = (text: string): string[] => text.split(/(\r\n|\n|\r)/);

/** Lines with words, in order. Headings, the first line, front matter, code and our own marked section are `fixed`. */
export function linesOf(text: string): { line: string; at: number; fixed: boolean; isBlock: boolean }[] {
  let closing: RegExp | undefined;
  return partsOf(text).flatMap((line, at) => {
    if (at % 2 === 1 || !line.trim()) return [];
    const [, fence] = /^\s*(`{3,}|~{3,})/.exec(line) ?? [];
    const wasOpen = closing !== undefined;
    if (closing) closing = closing.test(line.trim()) ? undefined : closing;
    else if (fence) closing = new RegExp(`^${fence}+$`);
    else if (at === 0 && line.trim() === '---') closing = /^---$/;
    else if (line.trim() === '<!-- unrepeat:start -->') closing = /^<!-- unrepeat:end -->$/;
    const isBlock = closing !== undefined;
    return { line, at, isBlock, fixed: at === 0 || wasOpen || isBlock || /^\s*#/.test(line) };
  });
}

/** The text with the change, and the change as it was made. Nothing where it has no place, or the line that has to go is not there just once. */
export function changed(text: string, change: Change): { text: string; made: Change } | undefined {
  const { old, line, after, gap } = change;
  const [parts, lines] = [partsOf(text), linesOf(text)];
  if (old === undefined) {
    if (line === undefined || lines.some((one) => one.line === line && !one.fixed)) return undefined;
    const open = lines.filter(({ isBlock }) => !isBlock);
    if (!gap && lines.length > 0 && open.length === 0) return undefined;
    const atTop = gap && after === undefined;
    let { at } = (!atTop && (open.findLast((one) => one.line === after) ?? open.at(-1))) || { at: 0 };
    for (let blanks = gap?.blanks ?? 0; blanks > 0 && parts[at + 2]?.trim() === ''; blanks--) at += 2;
    // An item may go on over indented lines.
    while (!gap && /^\s+[^\s`~]/.test(parts[at + 2] ?? '')) at += 2;
    parts.splice(at + 1, 0, gap?.lineEnd ?? parts[1] ?? '\n', line);
    return { text: parts.join(''), made: change };
  }

  const [found, twin] = lines.filter((one) => one.line === old && !one.fixed);
  if (!found || twin) return undefined;
  if (line !== undefined) return { text: parts.with(found.at, line).join(''), made: change };
  const before = lines[lines.indexOf(found) - 1];
  const [lineEnd = '\n'] = parts.splice(found.at - 1, 2);
  const blanks = (found.at - (before?.at ?? 0)) / 2 - 1;
  return { text: parts.join(''), made: { old, after: before?.line, gap: { blanks, lineEnd } } };
}

export const reversed = ({ old, line, ...place }: Change): Change => ({ ...place, old: line, line: old });
