import { type ReactNode, useEffect } from 'react';
import { useKeys } from '../keys.js';
import { replace } from '../location.js';

interface Props {
  noun: string;
  items: readonly { id: string; href: string; content: ReactNode }[];
  selected?: string;
  /** Whether the address names it. A narrow screen has room for the list or for that one. */
  isNamed: boolean;
  /** The address of the list alone. */
  back: string;
  /** Stands in for a list with no items. */
  empty?: ReactNode;
  children: ReactNode;
}

/** A list, and beside it the one that is selected. */
export function Split({ noun, items, selected, isNamed, back, empty, children }: Props): ReactNode {
  function move(by: number): void {
    const next = items[items.findIndex(({ id }) => id === selected) + by];
    if (next) replace(next.href);
  }
  useKeys({ j: [`Next ${noun}`, () => move(1)], k: [`Previous ${noun}`, () => move(-1)] });
  useEffect(() => {
    if (selected)
      document.querySelector('.master [aria-current="true"]')?.scrollIntoView({ block: 'nearest' });
  }, [selected]);
  if (!selected) return <div className="card">{empty}</div>;
  return (
    <div className="split" data-shows={isNamed ? 'detail' : 'master'}>
      <nav className="card master" aria-label={`List of ${noun}s`}>
        {items.length === 0 && empty}
        {items.map(({ id, href, content }) => (
          <a key={id} className="row" href={href} aria-current={id === selected}>
            {content}
          </a>
        ))}
      </nav>
      <div className="detail stack">
        <a className="parent" href={back}>
          All {noun}s
        </a>
        {children}
      </div>
    </div>
  );
}
