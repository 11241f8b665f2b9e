import type { ReactNode } from 'react';
import { useView } from '../api.js';
import { counted } from '../format.js';
import { hrefOf } from '../location.js';
import { Icon } from '../parts/icon.js';
import { Card } from '../parts/layout.js';

interface Step {
  title: string;
  about: string;
  href: string;
}

/** What waits for a person after a round, in the order in which it is best done. */
export function NextSteps(): ReactNode {
  const unsettled = useView('to-settle').data;
  const candidates = useView('lessons').data?.filter(({ status }) => status === 'candidate');
  if (!unsettled || !candidates) return null;
  const checks = candidates.filter(({ check }) => check).length;
  const steps: (Step | false)[] = [
    unsettled.runs.length > 0 && {
      title: `Settle ${unsettled.hasMore ? 'the failures' : counted(unsettled.runs.length, 'failure')} in which the agent seems right`,
      about: 'The verdict or the user may be at fault. No lesson comes from these until you decide.',
      href: hrefOf(['learn', 'settle']),
    },
    checks > 0 && {
      title: `Review ${counted(checks, 'check')}`,
      about:
        'A check stops a mistaken call before it is made. See which runs each would have stopped, and approve it.',
      href: hrefOf(['lessons'], { status: 'candidate', kind: 'check' }),
    },
    candidates.length > checks && {
      title: `Review ${counted(candidates.length - checks, 'lesson')}`,
      about: 'A lesson is advice that the agent reads with a request that fits it.',
      href: hrefOf(['lessons'], { status: 'candidate', kind: 'advice' }),
    },
    {
      title: 'Write a check of your own',
      about: 'Say when a call is a mistake, and see at once which of your runs that would have stopped.',
      href: hrefOf(['checks', 'new']),
    },
  ];
  return (
    <Card title="Next" aside={<a href={hrefOf([])}>What to fix first</a>} flush>
      {steps
        .filter((step) => step !== false)
        .map(({ title, about, href }, at) => (
          <div key={href} className="row next-step">
            <b aria-hidden="true">{at + 1}</b>
            <div>
              <a className="row-link" href={href}>
                {title}
              </a>
              <p className="muted small">{about}</p>
            </div>
            <Icon name="next" />
          </div>
        ))}
    </Card>
  );
}
