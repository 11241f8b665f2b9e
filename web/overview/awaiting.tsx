import type { ReactNode } from 'react';
import { snapshot } from '../api.js';
import { compact } from '../format.js';
import { useStatus } from '../frame/context.js';
import { hrefOf } from '../location.js';
import { Icon } from '../parts/icon.js';
import { Card } from '../parts/layout.js';

export function Awaiting(): ReactNode {
  const { lessons, runs } = useStatus();
  const toRuns = (query: object): string | undefined => (snapshot ? undefined : hrefOf(['runs'], query));
  const all = [
    [lessons.candidate, 'Candidate lessons', hrefOf(['lessons'], { status: 'candidate' })],
    [lessons.quarantined, 'Lessons in quarantine', hrefOf(['lessons'], { status: 'quarantined' })],
    [runs.undiagnosed, 'Failures not yet diagnosed', toRuns({ state: 'undiagnosed' })],
    [runs.unexplained, 'Failures that fit no type', toRuns({ state: 'unexplained' })],
    [runs.unknown, 'Runs with no verdict', toRuns({ outcome: 'unknown' })],
  ] as const;
  const rows = all.filter(([count]) => count);
  return (
    <Card title="Open items" flush>
      {rows.length === 0 && <p className="row muted">There are none.</p>}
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
