import type { ReactNode } from 'react';
import type { ProofSummary } from '../../src/server/jobs/prover.js';
import { counted, standing, whole } from '../format.js';
import { decisions } from '../lessons/effect.js';
import { Badge } from '../parts/badge.js';
import { IntervalBar, liftText } from '../parts/meters.js';

export function ProofResult({ result, isWhole }: { result: ProofSummary; isWhole: boolean }): ReactNode {
  const { proof, lessons: [lesson] = [] } = result.tested ?? {};
  if (!proof || !lesson) return isWhole && <p>No recorded step fitted the lesson, so it was not tested.</p>;
  const { decision, lift, pairs, passed, fixed, broken, unclear, needed, held } = proof;
  const { label, tone } = decisions[decision];
  const sentences = [
    `Of ${counted(pairs, 'step')}${isWhole ? '' : ' so far'}, ${whole(passed.with)} were right with the lesson and ${whole(passed.without)} without.`,
    `It fixed ${whole(fixed.length)} and broke ${whole(broken.length)}.`,
    unclear > 0 && `${counted(unclear, 'step')} could not be judged, and counted as a tie.`,
    held,
    needed !== null && `About ${counted(Number(needed.toPrecision(2)), 'more step')} would settle it.`,
    `The lesson ${lesson.was === lesson.status ? 'stayed' : 'became'} ${standing(lesson.status)}.`,
  ];
  return (
    <>
      <div className="effect">
        <div className="line">
          <Badge tone={tone}>{label}</Badge>
          <strong>{liftText(lift)}</strong>
          <span className="muted small">points, with a 90% interval</span>
        </div>
        <IntervalBar lift={lift} tone={tone} />
      </div>
      <p>{sentences.filter(Boolean).join(' ')}</p>
      {result.recordedBy && (
        <p className="note warn prose">
          Your latest runs were made by {result.recordedBy}. This says little about that model.
        </p>
      )}
    </>
  );
}
