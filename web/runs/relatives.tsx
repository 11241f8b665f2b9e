import type { ReactNode } from 'react';
import type { Relative } from '../../src/browse/sub-agents.js';
import type { RunView } from '../../src/browse/trajectories.js';
import { counted } from '../format.js';
import { useKeys } from '../keys.js';
import { go, hrefOf } from '../location.js';
import { OutcomeBadge } from '../parts/badge.js';
import { Icon } from '../parts/icon.js';
import { Card } from '../parts/layout.js';
import { listedName } from './names.js';

/** At the foot of the call that started it. */
export function SubAgentLink({ subAgent }: { subAgent: Relative }): ReactNode {
  return (
    <a className="sub-agent" href={hrefOf(['runs', subAgent.id])}>
      {listedName(subAgent)}
      <span className="muted">{counted(subAgent.steps, 'step')}</span>
      {subAgent.outcome !== 'unknown' && <OutcomeBadge outcome={subAgent.outcome} judge={subAgent.judge} />}
      <Icon name="next" />
    </a>
  );
}

export function SubAgents({ run: { subAgents } }: { run: RunView }): ReactNode {
  if (subAgents.length === 0) return null;
  return (
    <Card title="Sub-agents" flush>
      {subAgents.map((one) => (
        <div key={one.id} className="row">
          <a className="row-link clip" href={hrefOf(['runs', one.id])}>
            {one.request || listedName(one)}
          </a>
          <span className="muted small">
            {counted(one.steps, 'step')} ·{' '}
            {one.start ? `started at step ${one.start.step}` : 'the call that started it is not known'}
          </span>
        </div>
      ))}
    </Card>
  );
}

/** The way from a sub-agent back to the call that started it. */
export function Caller({ run: { source, caller } }: { run: RunView }): ReactNode {
  const href = caller && hrefOf(['runs', caller.id], { step: caller.start?.step });
  useKeys({ u: href ? ['Up to its caller', () => go(href)] : false });
  if (source.parent === undefined) return null;
  if (!caller) return <p className="note plain muted">The run that started this sub-agent was not found.</p>;
  return (
    <p className="note accent clip">
      Started by{' '}
      <a className="underlined" href={href}>
        {caller.start && `step ${caller.start.step} of `}
        {listedName(caller)}
      </a>
      {caller.request && <span className="muted"> · {caller.request}</span>}
    </p>
  );
}
