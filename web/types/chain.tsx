import type { ReactNode } from 'react';
import type { TypeAnalysis } from '../../src/browse/analysis.js';
import type { TypeView } from '../../src/browse/failure-type.js';
import type { LiveEffects } from '../../src/prove/live/effects.js';
import { counted, percent, whole } from '../format.js';
import { analysisOf, useAnalysis } from '../frame/context.js';
import { decisions, ways } from '../lessons/effect.js';
import type { Tone } from '../parts/badge.js';
import { liftText } from '../parts/meters.js';
import { useRange } from '../parts/range.js';
import { courseOf } from './course.js';
import { furthest } from './type-table.js';

type Link = { label: string; detail: string; tone?: Tone };

/** Where a type stands on the way from being seen to being gone. */
export function Chain({ type }: { type: TypeView }): ReactNode {
  const analysis = useAnalysis();
  const own = analysisOf(analysis, type.id);
  const { count, decisive, totals } = type;
  const tasks = useRange() || !own ? '' : `, in ${counted(own.tasks, 'task')}`;
  const links: Record<string, Link> = {
    'Failure type': {
      label: counted(count, 'failed run'),
      detail: `${percent(count / (totals.failed || 1))} of failures${tasks}`,
    },
    Step: {
      label: `Decisive in ${whole(decisive)}`,
      detail:
        count > decisive ? `${whole(count - decisive)} more had a worse fault` : 'No run had a worse fault',
    },
    Lesson: lessonLink(type),
    Proof: proofLink(type, analysis?.effects.lessons),
    'Did it come back?': analysis
      ? returnLink(own, analysis.since)
      : { label: '…', detail: 'Reading every run' },
  };
  return (
    <ol className="card chain">
      {Object.entries(links).map(([name, { label, detail, tone = 'ink' }]) => (
        <li key={name} className={tone}>
          <span className="muted small">{name}</span>
          <strong>{label}</strong>
          <span className="muted small">{detail}</span>
        </li>
      ))}
    </ol>
  );
}

function lessonLink({ lessons }: TypeView): Link {
  const status = furthest(lessons);
  if (!status) return { label: 'None', detail: 'Nothing teaches against it', tone: 'plain' };
  return status === 'candidate'
    ? { label: 'Candidate', detail: 'Nobody has approved it', tone: 'warn' }
    : { label: status === 'active' ? 'Active' : 'Proven', detail: 'Attached agents get it', tone: 'good' };
}

function proofLink({ lessons }: TypeView, measured: LiveEffects['lessons'] = []): Link {
  const proofs = lessons.flatMap(({ proof }) => proof ?? []);
  const proof = proofs.find(({ decision }) => decision === 'helps') ?? proofs[0];
  const live = measured.find(({ id }) => lessons.some((lesson) => lesson.id === id));
  if (!proof && live)
    return { ...decisions[live.decision], detail: `${liftText(live.lift)} points ${ways.live} so far` };
  if (!proof) return { label: 'Not tested', detail: 'No proof has ended', tone: 'plain' };
  const stale = proof.stale.length > 0 ? ', now stale' : '';
  return {
    ...decisions[proof.decision],
    detail: `${liftText(proof.lift)} points ${ways[proof.way]}${stale}`,
  };
}

function returnLink(own?: TypeAnalysis, since?: string): Link {
  const steady = since
    ? { label: 'No clear change', detail: 'Recent runs are similar to earlier ones' }
    : { label: 'Too soon to say', detail: 'It takes runs from a later day' };
  return courseOf(own) ?? { ...steady, tone: 'plain' };
}
