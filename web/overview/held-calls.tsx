import type { ReactNode } from 'react';
import { Subject } from '../acting/intent.js';
import { shownAgent } from '../agent.js';
import { useApprovals } from '../api.js';
import { useAgents } from '../frame/agent-switch.js';
import { decline, letThrough } from '../held/answers.js';
import { Deadline, type Held, HeldFacts } from '../held/held.js';
import { Button } from '../parts/controls.js';
import { Card } from '../parts/layout.js';

/** An agent waits on each of these, so they come first on the page. */
export function HeldCalls(): ReactNode {
  const all = useApprovals().data?.approvals ?? [];
  const own = useAgents()?.own;
  if (all.length === 0) return null;
  return (
    <Card
      title="Calls that a guard holds for you"
      aside={own && own !== shownAgent() && `They are calls of the agent “${own}”`}
      flush
    >
      {all.map((held, at) => (
        // A call that moves up comes under a pointer that was aimed at another, so it counts as a new one.
        <Subject key={`${at} ${held.id}`} state={held.id} isUnasked>
          <HeldCall held={held} />
        </Subject>
      ))}
    </Card>
  );
}

function HeldCall({ held }: { held: Held }): ReactNode {
  return (
    <div className="row held">
      <HeldFacts held={held} />
      <div className="line">
        <Button look="primary" onClick={() => letThrough(held)}>
          Let it through
        </Button>
        <Button onClick={() => decline(held)}>Decline…</Button>
        <Deadline held={held} />
        {held.conversation && <span className="muted small">Conversation {held.conversation}</span>}
      </div>
    </div>
  );
}
