import { type ReactNode, useState } from 'react';
import { whole } from '../format.js';

/** Sets what stands in backticks as code. Nothing else in the text has any meaning. */
export function Prose({ text }: { text: string }): ReactNode {
  const pieces = text
    .split(/`([^`\n]+)`/)
    .map((piece, at) => (at % 2 ? <code key={at}>{piece}</code> : piece));
  return <span className="prose">{pieces}</span>;
}

interface ClampedProps {
  text: string;
  lines: number;
  children?(shown: string, isWhole: boolean): ReactNode;
}

const lineLength = 110;

/** The first lines of a long text, and a button for the rest. */
export function Clamped({ text, lines, children = (shown) => shown }: ClampedProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const start = text
    .slice(0, lines * lineLength)
    .split('\n')
    .slice(0, lines)
    .join('\n')
    .trimEnd();
  const isLong = text.length > start.length + lineLength;
  return (
    <>
      <div className="prose">{isLong && !isOpen ? children(`${start}…`, false) : children(text, isLong)}</div>
      {isLong && (
        <button type="button" className="more" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : `Show all ${whole(text.length)} characters`}
        </button>
      )}
    </>
  );
}
