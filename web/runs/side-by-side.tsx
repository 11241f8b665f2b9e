import { memo, type ReactNode, useEffect, useLayoutEffect, useState } from 'react';
import type { Pair, ReadRun } from '../../src/browse/trajectories.js';
import { useKeys } from '../keys.js';
import { OutcomeBadge, outcomeOf } from '../parts/badge.js';
import { Chunks, reveal } from './chunks.js';
import { StepBody } from './step.js';
import { Tree } from './tree.js';

type PairRow = Pair['rows'][number];

const indexAt = ({ trajectory }: ReadRun, at = -1): number | undefined => trajectory.steps[at]?.index;
const isFaulty = (run: ReadRun, at?: number): boolean =>
  run.faults.some(({ step }) => step === indexAt(run, at));
const hasFault = ({ left, right }: Pair, row: PairRow): boolean =>
  isFaulty(left, row.left) || isFaulty(right, row.right);

const revealRow = (at?: number): void => reveal(document.querySelector(`[data-row="${at}"]`));

interface Props {
  pair: Pair;
  names: [string, string];
  /** The left run's step to open at. `onStep` hears of each that is selected. */
  step?: number;
  onStep?(step?: number): void;
}

/** Similar steps stand level. One that is the same in both runs is shown once, across both. */
export function SideBySide({ names, ...given }: Props): ReactNode {
  const { left, right, rows, parting, callsParting } = given.pair;
  const [selected, select] = useSelectedRow(given);
  return (
    <>
      {[left, right].map(({ trajectory }, at) => (
        <Tree key={at} nodes={trajectory.tree} of={names[at]} />
      ))}
      <section className="card transcript pair" aria-label="Two runs side by side">
        <div className="pair-head">
          <div className="pair-row">
            {[left, right].map(({ verdict }, at) => (
              <div key={at} className="line">
                <h2>{names[at]}</h2>
                <OutcomeBadge outcome={outcomeOf(verdict)} judge={verdict?.judge} />
              </div>
            ))}
          </div>
          <p className="line small">
            {parting === undefined ? (
              <span className="muted">The runs are the same at every step.</span>
            ) : (
              <button type="button" className="more" onClick={() => select(parting)}>
                Go to where they part
              </button>
            )}
            {callsParting !== undefined && callsParting !== parting && (
              <button type="button" className="more" onClick={() => select(callsParting)}>
                Go to the first call that differs
              </button>
            )}
          </p>
        </div>
        <Chunks>
          {rows.map((_, at) => (
            <Row key={at} pair={given.pair} at={at} isSelected={at === selected} />
          ))}
        </Chunks>
      </section>
    </>
  );
}

/** It opens at the step that is given, or else at the first fault, or else where the runs part. */
function useSelectedRow({ pair, step, onStep }: Omit<Props, 'names'>): [number, (at?: number) => void] {
  const { left, rows, parting = -1 } = pair;
  const where = (holds: (row: PairRow) => boolean): number[] =>
    rows.flatMap((row, at) => (holds(row) ? at : []));
  const faulty = where((row) => hasFault(pair, row));
  const [selected, setSelected] = useState(
    () => where((row) => step !== undefined && indexAt(left, row.left) === step)[0] ?? faulty[0] ?? parting,
  );
  const stepAt = (at: number): number | undefined =>
    indexAt(left, rows.slice(0, at + 1).findLast((row) => row.left !== undefined)?.left);
  const selectedStep = stepAt(selected);
  // Before the next key, which may label this step.
  useLayoutEffect(() => onStep?.(selectedStep), [onStep, selectedStep]);
  function select(at?: number): void {
    if (at === undefined || !rows[at]) return;
    setSelected(at);
    revealRow(at);
  }
  const next = (among: number[]) => () => select(among.find((at) => at > selected) ?? among[0]);
  useKeys({
    j: ['Next step', () => select(selected + 1)],
    k: ['Previous step', () => select(selected - 1)],
    n: faulty.length > 0 && ['Next fault', next(faulty)],
    d: parting >= 0 && ['Next difference', next(where(({ isSame }) => !isSame))],
  });
  useEffect(() => {
    // The page goes to its top when it opens, and this must come after that.
    const frame = requestAnimationFrame(() => revealRow(selected));
    return () => cancelAnimationFrame(frame);
  }, [selected]);
  return [selected, select];
}

const Row = memo(function Row({
  pair,
  at,
  isSelected,
}: {
  pair: Pair;
  at: number;
  isSelected: boolean;
}): ReactNode {
  const { left, right, rows, parting, callsParting } = pair;
  const row = rows[at] as PairRow;
  const mark = at === parting ? 'The runs part here' : at === callsParting && 'The first call that differs';
  return (
    <div data-row={at} aria-current={isSelected}>
      {mark && <p className="parting">{mark}</p>}
      {row.isSame && !hasFault(pair, row) ? (
        <div className="same">
          <Cell run={left} at={row.left} />
          <span className="muted small">The same in both</span>
        </div>
      ) : (
        <div className="pair-row">
          <Cell run={left} at={row.left} against={right.trajectory.steps[row.right ?? -1]} />
          <Cell run={right} at={row.right} against={left.trajectory.steps[row.left ?? -1]} />
        </div>
      )}
    </div>
  );
});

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
