import { type ReactNode, useEffect } from 'react';
import type { Pair, ReadRun } from '../../src/browse/trajectories.js';
import { OutcomeBadge, outcomeOf } from '../parts/badge.js';
import { Chunks, reveal } from './chunks.js';
import { StepBody } from './step.js';
import { Tree } from './tree.js';

const isFaulty = ({ faults, trajectory }: ReadRun, at = -1): boolean =>
  faults.some(({ step }) => step === trajectory.steps[at]?.index);

/** Like steps stand level. One that is the same in both runs is shown once, across both. */
export function SideBySide({
  pair: { left, right, rows },
  names,
}: {
  pair: Pair;
  names: [string, string];
}): ReactNode {
  useEffect(() => {
    const frame = requestAnimationFrame(() => reveal(document.querySelector('.pair .faulty'), 'center'));
    return () => cancelAnimationFrame(frame);
  }, []);
  return (
    <>
      {[left, right].map(({ trajectory }, at) => (
        <Tree key={at} nodes={trajectory.tree} of={names[at]} />
      ))}
      <section className="card transcript pair" aria-label="Two runs side by side">
        <div className="pair-row pair-head">
          {[left, right].map(({ verdict }, at) => (
            <div key={at} className="line">
              <h2>{names[at]}</h2>
              <OutcomeBadge outcome={outcomeOf(verdict)} judge={verdict?.judge} />
            </div>
          ))}
        </div>
        <Chunks>
          {rows.map((row, at) =>
            row.isSame && !isFaulty(left, row.left) && !isFaulty(right, row.right) ? (
              <div key={at} className="same">
                <Cell run={left} at={row.left} />
                <span className="muted small">The same in both</span>
              </div>
            ) : (
              <div key={at} className="pair-row">
                <Cell run={left} at={row.left} against={right.trajectory.steps[row.right ?? -1]} />
                <Cell run={right} at={row.right} against={left.trajectory.steps[row.left ?? -1]} />
              </div>
            ),
          )}
        </Chunks>
      </section>
    </>
  );
}

function Cell({
  run,
  at,
  against,
}: {
  run: ReadRun;
  at?: number;
  against?: ReadRun['trajectory']['steps'][number];
}): ReactNode {
  if (at === undefined) return <div className="gap" />;
  return (
    <article className={isFaulty(run, at) ? 'step faulty' : 'step'}>
      <span className="index">{run.trajectory.steps[at]?.index}</span>
      <StepBody run={run} at={at} against={against} />
    </article>
  );
}
