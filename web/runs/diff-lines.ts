import { diffArrays } from 'diff';

export interface Line {
  /** `around` is what stands beside a patch, such as the command that applies it. */
  kind: 'same' | 'added' | 'removed' | 'heading' | 'around';
  text: string;
  /** The stretch in which it differs from the line that it replaces, or that replaces it. */
  differs?: [start: number, end: number];
}

export const isChange = ({ kind }: Line): boolean => kind === 'added' || kind === 'removed';

const linesOf = (text: string): string[] => (text ? text.split(/\r?\n/) : []);
const withoutLastBreak = (text: string): string => text.replace(/\r?\n$/, '');
const all = (kind: Line['kind'], texts: readonly string[]): Line[] => texts.map((text) => ({ kind, text }));

export const addedLines = (content: string): Line[] => all('added', linesOf(withoutLastBreak(content)));

/** Past so many changed lines, the closest match takes too long, and one text simply replaces the other. */
const maxEditLength = 400;

export function changedLines(before: string, after: string): Line[] {
  const bothEnd = [before, after].every((text) => text === '' || text.endsWith('\n'));
  const [old = [], now = []] = [before, after].map((text) =>
    linesOf(bothEnd ? withoutLastBreak(text) : text),
  );
  const changes = diffArrays(old, now, { maxEditLength });
  if (!changes) return [...all('removed', old), ...all('added', now)];
  return withDifferences(
    changes.flatMap(({ added, removed, value }) =>
      all(added ? 'added' : removed ? 'removed' : 'same', value),
    ),
  );
}

const patchStart =
  /^(?:\*\*\* (?:Begin Patch|(?:Add|Update|Delete) File: )|(?:diff --git |--- .+\r?\n\+\+\+ ))/m;
const searchBlock = /^[<-]{7} SEARCH\r?\n(.*?)^={7}\r?\n(.*?)^[>+]{7} REPLACE$/ms;

/** A unified diff, OpenAI's patch format, or blocks of SEARCH and REPLACE. Bare hunks count only beside a path. */
export const isPatch = (text: string, hasPath: boolean): boolean =>
  patchStart.test(text) || searchBlock.test(text) || (hasPath && text.startsWith('@@'));

const heading = /^(?:\*\*\* |@@|diff --git |index \w+\.\.|(?:new|deleted) file mode |\\ No newline)/;
const signs: Partial<Record<string, Line['kind']>> = {
  '+': 'added',
  '-': 'removed',
  ' ': 'same',
  '': 'same',
};

export function patchLines(patch: string): Line[] {
  if (searchBlock.test(patch)) return blockLines(patch);
  const texts = linesOf(withoutLastBreak(patch));
  const namesFiles = (at: number): boolean =>
    Boolean(texts[at]?.startsWith('--- ') && texts[at + 1]?.startsWith('+++ '));
  let isInside = false;
  const lines = texts.flatMap((text, at): Line | [] => {
    if (heading.test(text) || namesFiles(at) || namesFiles(at - 1)) {
      isInside = text !== '*** End Patch';
      const saysNothing = /^(?:\*\*\* (?:Begin|End) Patch|@@)$/.test(text);
      if (saysNothing && (text !== '@@' || heading.test(texts[at - 1] ?? '@@'))) return [];
      return { kind: 'heading', text: text.replace(/^\*\*\* /, '') };
    }
    const kind = isInside ? signs[text.charAt(0)] : undefined;
    isInside = kind !== undefined;
    return kind ? { kind, text: text.slice(1) } : { kind: 'around', text };
  });
  return withDifferences(lines);
}

function blockLines(patch: string): Line[] {
  // Splitting gives what stands before a block, then its two halves, and so on.
  const pieces = patch.split(searchBlock);
  return pieces.flatMap((piece, at): Line[] => {
    if (at % 3 === 0) return all('around', linesOf(piece.trim()));
    const between = at > 1 ? all('heading', ['@@']) : [];
    return at % 3 === 1 ? [...between, ...changedLines(piece, pieces[at + 1] ?? '')] : [];
  });
}

/** Where some lines give way to as many others, each is compared with its own. */
function withDifferences(lines: Line[]): Line[] {
  const marks = lines.map(({ kind }) => (kind === 'removed' ? '-' : kind === 'added' ? '+' : ' ')).join('');
  for (const { index, 1: removed = '', 2: added = '' } of marks.matchAll(/(-+)(\+*)/g))
    for (let at = index; removed.length === added.length && at < index + removed.length; at++)
      markDifference(lines[at] as Line, lines[at + removed.length] as Line);
  return lines;
}

function markDifference(old: Line, now: Line): void {
  const [ours = [], theirs = []] = [old, now].map(({ text }) => text.match(/[\p{L}\p{N}_]+|./gsu) ?? []);
  const shortest = Math.min(ours.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shortest && ours[start] === theirs[start]) start++;
  while (start + end < shortest && ours.at(-1 - end) === theirs.at(-1 - end)) end++;
  const before = ours.slice(0, start).join('');
  const after = ours.slice(ours.length - end).join('');
  if ((before + after).trim().length < 3) return;
  for (const line of [old, now]) line.differs = [before.length, line.text.length - after.length];
}
