import type { ReactNode } from 'react';
import type { Listing } from '../../src/core/catalogue.js';
import type { LessonStatus } from '../../src/core/lesson.js';
import type { Judge } from '../../src/core/trial.js';
import { Icon } from './icon.js';

export type Tone = 'plain' | 'good' | 'bad' | 'warn' | 'accent';

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

const outcomes = {
  passed: ['good', 'Passed'],
  failed: ['bad', 'Failed'],
  unknown: ['plain', 'No verdict'],
} as const;

export function outcomeOf(verdict?: { passed: boolean | null }): Listing['outcome'] {
  if (verdict?.passed == null) return 'unknown';
  return verdict.passed ? 'passed' : 'failed';
}

/** An opinion says whose it is. */
export function OutcomeBadge({ outcome, judge }: { outcome: Listing['outcome']; judge?: Judge }): ReactNode {
  const [tone, label] = outcomes[outcome];
  return (
    <Badge tone={tone}>
      <Icon name={outcome} />
      {label}
      {(judge === 'model' || judge === 'person') && ` · ${judge}`}
    </Badge>
  );
}

const statusTones: Record<LessonStatus, Tone> = {
  candidate: 'warn',
  active: 'accent',
  proven: 'good',
  quarantined: 'bad',
  retired: 'plain',
};

export function StatusBadge({ status }: { status: LessonStatus }): ReactNode {
  return <Badge tone={statusTones[status]}>{status}</Badge>;
}
