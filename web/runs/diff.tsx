import type { ReactNode } from 'react';
import { counted } from '../format.js';
import { Marked } from '../parts/marked.js';
import { More, useOpening } from '../parts/text.js';
import { isChange, type Line } from './diff-lines.js';

/** What a diff gets until it is opened. A few lines more are shown whole, as a button would take as much room. */
const room = { lines: 14, spare: 4, around: 2, characters: 400 };

export function Diff({ lines }: { lines: readonly Line[] }): ReactNode {
  const [isOpen, setOpen] = useOpening();
  const isLong =
    lines.length > room.lines + room.spare || lines.some(({ text }) => text.length > room.characters);
  return (
    <div className="diff">
      {(isLong && !isOpen ? firstChanges(lines) : lines).map((line, at) => (
        <DiffLine key={at} line={line} />
      ))}
      {isLong && <More isOpen={isOpen} onChange={setOpen} all={counted(lines.length, 'line')} />}
    </div>
  );
}

const gap: Line = { kind: 'heading', text: '⋯' };

function firstChanges(lines: readonly Line[]): Line[] {
  const shown: Line[] = [];
  for (const [at, line] of lines.entries()) {
    if (shown.length === room.lines) break;
    const near = lines.slice(Math.max(0, at - room.around), at + room.around + 1);
    const isWide = line.text.length > room.characters;
    if (line.kind !== 'same' || near.some(isChange))
      shown.push(isWide ? { ...line, text: `${line.text.slice(0, room.characters)}…` } : line);
    else if (shown.at(-1) !== gap) shown.push(gap);
  }
  return shown;
}

function DiffLine({ line: { kind, text, differs } }: { line: Line }): ReactNode {
  const Tag = kind === 'added' ? 'ins' : kind === 'removed' ? 'del' : 'div';
  const [start = text.length, end = text.length] = differs ?? [];
  return (
    <Tag className={`diff-line prose is-${kind}`}>
      <Marked text={text.slice(0, start)} />
      {start < end && (
        <span className="changed">
          <Marked text={text.slice(start, end)} />
        </span>
      )}
      <Marked text={text.slice(end)} />
    </Tag>
  );
}

/** How many lines the diffs add and remove. */
export function DiffSize({ diffs }: { diffs: readonly Line[][] }): ReactNode {
  const count = (wanted: Line['kind']): number => diffs.flat().filter(({ kind }) => kind === wanted).length;
  const [added, removed] = [count('added'), count('removed')];
  return (
    <span className="diff-size" title={`${counted(added, 'line')} added, ${removed} removed`}>
      {added > 0 && <span className="good"> +{added}</span>}
      {removed > 0 && <span className="bad"> −{removed}</span>}
    </span>
  );
}
