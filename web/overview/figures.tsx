import type { ReactNode } from 'react';
import type { Overview } from '../../src/browse/overview.js';
import type { Spend } from '../../src/core/experiment.js';
import { between, compact, counted, dollars, percent, whole } from '../format.js';
import { useAnalysis, useStatus } from '../frame/context.js';
import { Stat } from '../parts/layout.js';
import { useRange } from '../parts/range.js';

export function Figures({ overview: { totals, types } }: { overview: Overview }): ReactNode {
  const { passed, failed, unknown, undiagnosed, unexplained } = totals;
  const { active = 0, proven = 0, candidate = 0 } = useStatus().lessons;
  const spending = useAnalysis()?.spending;
  const judged = passed + failed;
  const typed = `${whole(failed - undiagnosed - unexplained)} explained, in ${counted(types.filter(({ count }) => count > 0).length, 'type')}`;
  return (
    <div className="card figures">
      <Stat label="Runs" value={whole(judged + unknown)} note={runsNote(totals)} />
      {judged > 0 && (
        <>
          <Stat label="Pass rate" value={percent(passed / judged)} note={`95% interval ${between(totals)}`} />
          <Stat label="Failures" value={whole(failed)} note={typed} />
        </>
      )}
      <Stat
        label="Lessons in use"
        value={whole(active + proven)}
        note={`${whole(proven)} proven · ${counted(candidate, 'candidate')}`}
      />
      {spending ? <Spent spending={spending} /> : <Stat label="Spend" value="…" note="Adding it up" />}
    </div>
  );
}

function runsNote({ passed, failed, unknown, modelJudged, subAgents }: Overview['totals']): string {
  const notes = [
    unknown > 0 && (passed + failed === 0 ? 'None has a verdict' : `${whole(unknown)} with no verdict`),
    modelJudged > 0 && `${whole(modelJudged)} judged by a model`,
    subAgents > 0 && `${counted(subAgents, 'sub-agent')} not counted`,
  ];
  return notes.filter(Boolean).join(' · ') || (passed + failed > 0 ? 'All have a verdict' : 'In this range');
}

function Spent({ spending }: { spending: readonly Spend[] }): ReactNode {
  const label = useRange() ? 'Spend, all time' : 'Spend';
  const sum = (of: (spend: Spend) => number): number =>
    spending.reduce((total, spend) => total + of(spend), 0);
  const calls = sum((one) => one.calls);
  const unpriced = sum((one) => one.unpriced);
  const tokens = `${compact(sum((one) => one.inputTokens + one.outputTokens))} tokens`;
  if (calls === 0) return <Stat label={label} value="$0" note="No job has called a model" />;
  if (unpriced === calls)
    return <Stat label={label} value={tokens} note={`${counted(calls, 'call')} with no price`} />;
  const parts = [
    ...spending.flatMap(({ kind, cost }) => (cost > 0 ? `${kind} ${dollars(cost)}` : [])),
    tokens,
  ];
  const note = [...parts, ...(unpriced > 0 ? [`${counted(unpriced, 'call')} with no price`] : [])].join(
    ' · ',
  );
  return <Stat label={label} value={dollars(sum((one) => one.cost))} note={note} />;
}
