import { type ReactNode, useRef } from 'react';
import type { RunList, RunView } from '../../src/browse/trajectories.js';
import { useView } from '../api.js';
import { useKeys } from '../keys.js';
import { go, hrefOf, queryText, usePlace } from '../location.js';
import { Button } from '../parts/controls.js';
import { Icon } from '../parts/icon.js';
import { listQuery } from './filters.js';

/** The addresses of the runs before and after one. */
export type Around = { before?: string; after?: string };

const noTerms: string[] = [];

/**
 * Goes by the list as it was when the reader left it, since a verdict may take a run out of that list.
 * The keys work while a run is loading, so none is lost.
 */
export function useAround(id: string): Around & Pick<RunList, 'terms'> {
  const query = listQuery(usePlace().query);
  const list = queryText(query);
  const latest = useView('trajectories', { query, every: () => 0 }).data;
  const held = useRef<Partial<RunList> & { list?: string }>({});
  const placeIn = ({ runs = [] }: Partial<RunList> = {}): number => runs.findIndex((run) => run.id === id);
  const isHeld = held.current.list === list && placeIn(held.current) >= 0;
  if (!isHeld && placeIn(latest) >= 0) held.current = { ...latest, list };

  const { runs = [], next } = held.current;
  const at = held.current.list === list ? placeIn(held.current) : -1;
  const linkTo = (run?: { id: string }) => run && hrefOf(['runs', run.id], query);
  const older = next && hrefOf(['runs'], { ...query, before: next });
  const { before, after }: Around =
    at < 0 ? {} : { before: linkTo(runs[at - 1]), after: linkTo(runs[at + 1]) ?? older };
  useKeys({
    '[': before ? ['Previous run', () => go(before)] : false,
    ']': after ? ['Next run', () => go(after)] : false,
  });
  return { before, after, terms: latest?.terms ?? noTerms };
}

export function Neighbours({ before, after }: Around): ReactNode {
  const ways = [
    ['previous', 'Previous run', '[', before],
    ['next', 'Next run', ']', after],
  ] as const;
  const buttons = ways.map(([icon, label, key, href]) => (
    <Button
      key={key}
      look="quiet"
      aria-label={label}
      title={`${label}: ${key}`}
      disabled={!href}
      onClick={() => href && go(href)}
    >
      <Icon name={icon} />
    </Button>
  ));
  return <span className="neighbours">{buttons}</span>;
}

/** While two stand side by side, these choose the one on the right. */
export function Attempts({ run: { id, trials, counterpart } }: { run: RunView }): ReactNode {
  const { query } = usePlace();
  const { beside } = query;
  const hrefFor = (other: string): string =>
    beside && other !== id
      ? hrefOf(['runs', id], { ...query, beside: other })
      : hrefOf(['runs', other], listQuery(query));
  if (!counterpart && !beside) return null;
  return (
    <nav className="attempts" aria-label="Runs of this task">
      {trials.map(({ id: other, trial, outcome }) => (
        <a
          key={other}
          className={outcome}
          href={hrefFor(other)}
          aria-current={other === id || other === beside}
        >
          <Icon name={outcome} />
          {trial === undefined ? other.slice(0, 8) : `Attempt ${trial}`}
          <span className="unseen">, {outcome}</span>
        </a>
      ))}
    </nav>
  );
}
