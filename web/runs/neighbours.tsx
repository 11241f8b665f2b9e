import { type ReactNode, useRef } from 'react';
import type { RunView } from '../../src/browse/trajectories.js';
import { useView } from '../api.js';
import { useKeys } from '../keys.js';
import { go, hrefOf, setQuery, usePlace } from '../location.js';
import { Action, Button } from '../parts/controls.js';
import { Icon } from '../parts/icon.js';
import { listQuery } from './filters.js';

/** The runs before and after it in the list that led here. */
export function Neighbours({ id }: { id: string }): ReactNode {
  const query = listQuery(usePlace().query);
  const { runs = [], next } = useView('trajectories', { query, every: () => 0 }).data ?? {};
  // A verdict may take the run out of that list, and the way on must outlast it.
  const known = useRef<{ before?: string; after?: string }>({});
  const at = runs.findIndex((run) => run.id === id);
  if (at >= 0) {
    const linkTo = (run?: { id: string }) => run && hrefOf(['trajectories', run.id], query);
    const before = linkTo(runs[at - 1]);
    const after = linkTo(runs[at + 1]);
    known.current = {
      before,
      after: after ?? (next && hrefOf(['trajectories'], { ...query, before: next })),
    };
  }
  const { before, after } = known.current;
  useKeys({
    '[': before ? ['Previous run', () => go(before)] : false,
    ']': after ? ['Next run', () => go(after)] : false,
  });
  const ways = [
    ['previous', 'Previous run', '[', before],
    ['next', 'Next run', ']', after],
  ] as const;
  return ways.map(([icon, label, key, href]) => (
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
}

/** While two stand side by side, these choose the one on the right. */
export function Trials({ run: { id, trials, counterpart } }: { run: RunView }): ReactNode {
  const { query } = usePlace();
  const { beside } = query;
  const hrefFor = (other: string): string =>
    beside && other !== id
      ? hrefOf(['trajectories', id], { ...query, beside: other })
      : hrefOf(['trajectories', other], listQuery(query));
  if (!counterpart && !beside) return null;
  return (
    <div className="line spread">
      <nav className="trials" aria-label="Trials of this task">
        {trials.map(({ id: other, trial, outcome }) => (
          <a
            key={other}
            className={outcome}
            href={hrefFor(other)}
            aria-current={other === id || other === beside}
          >
            <Icon name={outcome} />
            {trial === undefined ? other.slice(0, 8) : `Trial ${trial}`}
            <span className="unseen">, {outcome}</span>
          </a>
        ))}
      </nav>
      <Action
        label={beside ? 'This run alone' : 'Side by side'}
        shortcut="b"
        onAct={() => setQuery({ beside: beside ? undefined : counterpart })}
      />
    </div>
  );
}
