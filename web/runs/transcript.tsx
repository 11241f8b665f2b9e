import { memo, type ReactNode, use, useEffect, useState } from 'react';
import type { ReadRun } from '../../src/browse/trajectories.js';
import { useKeys } from '../keys.js';
import { setQuery } from '../location.js';
import { Sought } from '../parts/marked.js';
import { AllOpen, Clamped } from '../parts/text.js';
import { Chunks, reveal } from './chunks.js';
import { StepBody } from './step.js';

export function selectStep(step?: number): void {
  if (step !== undefined) setQuery({ step: `${step}` });
}

export function Transcript({ run, selected }: { run: ReadRun; selected?: number }): ReactNode {
  const { steps, task, output } = run.trajectory;
  const faulty = [...new Set(run.faults.map(({ step }) => step))].sort((a, b) => a - b);
  const from = selected ?? -1;
  useKeys({
    j: ['Next step', () => selectStep(steps.find(({ index }) => index > from)?.index)],
    k: ['Previous step', () => selectStep(steps.findLast(({ index }) => index < from)?.index)],
    n: faulty.length > 0 && ['Next fault', () => showStep(faulty.find((step) => step > from) ?? faulty[0])],
  });
  // The step that a search led to is shown whole, since the words may be anywhere in it.
  const [first] = useState(selected);
  const found = use(Sought).length > 0 ? first : undefined;
  useEffect(() => {
    // The page goes to its top when it opens, and this must come after that.
    const frame = requestAnimationFrame(() => revealStep(selected, selected === found));
    return () => cancelAnimationFrame(frame);
  }, [selected, found]);
  const has = (wanted: string): boolean => steps.some(({ role }) => role === wanted);
  return (
    <section className="card transcript" aria-label="Steps">
      {!has('user') && <Aside title="The task" text={task.input} />}
      <Chunks>
        {steps.map(({ index }, at) => (
          <Row
            key={at}
            run={run}
            at={at}
            isSelected={index === selected}
            isFaulty={faulty.includes(index)}
            isFound={index === found}
          />
        ))}
      </Chunks>
      {!has('assistant') && <Aside title="The output" text={output} />}
    </section>
  );
}

function revealStep(step?: number, isFound = false): void {
  const row = `[data-step="${step}"]`;
  reveal((isFound && document.querySelector(`${row} mark`)) || document.querySelector(row));
}

/** Also where it is selected already, and has been scrolled away. */
export function showStep(step?: number): void {
  selectStep(step);
  revealStep(step);
}

const Row = memo(function Row(props: {
  run: ReadRun;
  at: number;
  isSelected: boolean;
  isFaulty: boolean;
  isFound: boolean;
}): ReactNode {
  const { run, at, isSelected, isFaulty, isFound } = props;
  const isAllOpen = use(AllOpen);
  const index = run.trajectory.steps[at]?.index;
  return (
    <article className={isFaulty ? 'step faulty' : 'step'} data-step={index} aria-current={isSelected}>
      <button
        type="button"
        className="index"
        tabIndex={-1}
        aria-label={`Select step ${index}`}
        onClick={() => selectStep(index)}
      >
        {index}
      </button>
      <AllOpen value={isAllOpen || isFound}>
        <StepBody run={run} at={at} />
      </AllOpen>
    </article>
  );
});

function Aside({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <article className="step">
      <span />
      <div className="step-body">
        <div className="speaker">{title}</div>
        <Clamped text={text || 'None was recorded.'} lines={14} />
      </div>
    </article>
  );
}
