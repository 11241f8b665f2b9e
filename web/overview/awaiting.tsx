import type { ReactNode } from 'react';
import { send, snapshot, useApprovals } from '../api.js';
import { compact, moment } from '../format.js';
import { useStatus } from '../frame/context.js';
import { hrefOf } from '../location.js';
import { Button } from '../parts/controls.js';
import { Icon } from '../parts/icon.js';
import { Card } from '../parts/layout.js';
import { Prose } from '../parts/text.js';
import { useWork } from '../parts/toast.js';
import { Call } from '../runs/call.js';

export function Awaiting(): ReactNode {
  const { lessons, runs } = useStatus();
  const toRuns = (query: object): string | undefined =>
    snapshot ? undefined : hrefOf(['trajectories'], query);
  const all = [
    [lessons.candidate, 'Candidate lessons', hrefOf(['lessons'], { status: 'candidate' })],
    [lessons.quarantined, 'Lessons in quarantine', hrefOf(['lessons'], { status: 'quarantined' })],
    [runs.undiagnosed, 'Failures not yet diagnosed', toRuns({ state: 'undiagnosed' })],
    [runs.unexplained, 'Failures that fit no type', toRuns({ state: 'unexplained' })],
    [runs.unknown, 'Runs with no verdict', toRuns({ outcome: 'unknown' })],
  ] as const;
  const rows = all.filter(([count]) => count);
  return (
    <Card title="Awaiting review" flush>
      {rows.length === 0 && <p className="row muted">Nothing waits for you.</p>}
      {rows.map(([count = 0, label, href]) => (
        <div key={label} className="row todo">
          <strong>{compact(count)}</strong>
          {href ? (
            <a className="row-link" href={href}>
              {label}
            </a>
          ) : (
            label
          )}
          {href && <Icon name="next" />}
        </div>
      ))}
    </Card>
  );
}

/** An agent waits on each of these, so they come first on the page. */
export function HeldCalls(): ReactNode {
  const held = useApprovals().data?.approvals ?? [];
  const [isBusy, start] = useWork();
  const answer = (id: string, approved: boolean): void =>
    start(async () => {
      await send('post /approvals/{id}', id, { approved });
      return { text: approved ? 'The call goes ahead.' : 'The call was declined.' };
    });
  if (held.length === 0) return null;
  return (
    <Card title="Calls that a guard holds for you" flush>
      {held.map(({ id, call, lessons, since, conversation }) => (
        <div key={id} className="row">
          <Call call={call} />
          {lessons.map((text) => (
            <p key={text} className="muted">
              <Prose text={text} />
            </p>
          ))}
          <div className="line">
            <Button look="primary" disabled={isBusy} onClick={() => answer(id, true)}>
              Let it through
            </Button>
            <Button disabled={isBusy} onClick={() => answer(id, false)}>
              Decline
            </Button>
            <span className="muted small">
              Since {moment(since)}
              {conversation && `, in ${conversation}`}
            </span>
          </div>
        </div>
      ))}
    </Card>
  );
}
