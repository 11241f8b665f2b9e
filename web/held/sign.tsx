import type { ReactNode } from 'react';
import { useApprovals } from '../api.js';
import { counted } from '../format.js';
import { useKeys } from '../keys.js';
import { go, hrefOf } from '../location.js';
import { type Held, useTimeLeft } from './held.js';

/** On every page. It floats, since a banner would move the page's buttons under the pointer as it came and went. */
export function HeldSign(): ReactNode {
  const { data, error } = useApprovals();
  const all = (!error && data?.approvals) || [];
  const [oldest] = all;
  return <div aria-live="polite">{oldest && <Sign oldest={oldest} count={all.length} />}</div>;
}

const overview = hrefOf([]);

function show(): void {
  go(overview);
  scrollTo(0, 0);
}

function Sign({ oldest, count }: { oldest: Held; count: number }): ReactNode {
  const left = useTimeLeft(oldest.until);
  useKeys({ w: ['Calls that wait', show] });
  return (
    <a className="held-sign" href={overview} aria-keyshortcuts="w" onClick={show}>
      <strong>{counted(count, 'call waits', 'calls wait')} for you</strong>
      {/* A screen reader would read out every second. */}
      <span aria-hidden="true">{left ?? '0:00'} left</span>
    </a>
  );
}
