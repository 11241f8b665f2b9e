import { createContext, type ReactNode, use, useState } from 'react';
import { whole } from '../format.js';
import { Marked } from './marked.js';

/** Sets what stands in backticks as code. Nothing else in the text has any meaning. */
export function Prose({ text }: { text: string }): ReactNode {
  const pieces = text.split(/`([^`\n]+)`/).map((piece, at) =>
    at % 2 ? (
      <code key={at}>
        <Marked text={piece} />
      </code>
    ) : (
      <Marked key={at} text={piece} />
    ),
  );
  return <span className="prose">{pieces}</span>;
}

/** Whether all that is cut short inside it is shown whole. */
export const AllOpen = createContext(false);

/** The reader's choice for one text holds until they next choose for all. */
export function useOpening(): [isOpen: boolean, setOpen: (isOpen: boolean) => void] {
  const isAllOpen = use(AllOpen);
  const [chosen, setChosen] = useState({ isAllOpen, isOpen: isAllOpen });
  if (chosen.isAllOpen !== isAllOpen) setChosen({ isAllOpen, isOpen: isAllOpen });
  return [chosen.isOpen, (isOpen) => setChosen({ isAllOpen, isOpen })];
}

interface MoreProps {
  isOpen: boolean;
  /** It completes "Show all". */
  all: string;
  onChange(isOpen: boolean): void;
}

export function More({ isOpen, all, onChange }: MoreProps): ReactNode {
  return (
    <button type="button" className="more" aria-expanded={isOpen} onClick={() => onChange(!isOpen)}>
      {isOpen ? 'Show less' : `Show all ${all}`}
    </button>
  );
}

interface ClampedProps {
  text: string;
  lines: number;
  children?(shown: string, isWhole: boolean): ReactNode;
}

const lineLength = 110;

/** The first lines of a long text, and a button for the rest. */
export function Clamped({
  text,
  lines,
  children = (shown) => <Marked text={shown} />,
}: ClampedProps): ReactNode {
  const [isOpen, setOpen] = useOpening();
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
      {isLong && <More isOpen={isOpen} onChange={setOpen} all={`${whole(text.length)} characters`} />}
    </>
  );
}
