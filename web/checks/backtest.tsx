import { type ReactNode, useState } from 'react';
import type { BacktestView, NamedExample } from '../../src/browse/try-check.js';
import type { ExampleKind } from '../../src/learn/checks/backtest/result.js';
import { counted, percent, runName, whole } from '../format.js';
import { hrefOf } from '../location.js';
import { AskedNote } from '../parts/asked-note.js';
import { Badge, type Tone } from '../parts/badge.js';
import { Button, Segments } from '../parts/controls.js';
import { JsonText } from '../parts/json.js';
import { KeyFigures } from '../parts/layout.js';
import { Prose } from '../parts/text.js';
import type { Tried } from './tried.js';

interface Props {
  tried: Tried;
  /** Stands in for the results where there is nothing to test. */
  instead?: string | false;
}

/** While another is on its way, the last one stays in its place, but faded, labelled and out of reach. */
export function Backtest({ tried, instead }: Props): ReactNode {
  const { answer, error } = tried;
  const isTesting = !instead && !tried.isCurrent && !error;
  const test = !instead && answer && !('mistake' in answer) ? answer : undefined;
  return (
    <section className="card backtest" aria-label="Back-test" aria-busy={isTesting}>
      <div className="card-head">
        <h2>Back-test</h2>
        <span role="status">
          {isTesting && (
            <span className="muted small working">{test ? 'Out of date. Testing again.' : 'Testing.'}</span>
          )}
          {!isTesting && test && <Verdict test={test} />}
        </span>
      </div>
      {(instead || error || tried.isBehind) && (
        <div className="card-body">
          {instead ? <p className="muted">{instead}</p> : <AskedNote asked={tried} noun="back-test" />}
        </div>
      )}
      {test && (
        <div className="results" inert={isTesting}>
          <Summary test={test} onWhole={tried.testWhole} />
          <Examples test={test} />
        </div>
      )}
    </section>
  );
}

export const runNoun = (isSample: boolean): string => (isSample ? 'sampled run' : 'stored run');

function verdictOn({
  calls,
  unjudgedCalls,
  isWithinLimit,
  passedCalls,
  failedRuns,
  passedRuns,
  unknownRuns,
  subAgents,
  isSample,
}: BacktestView): [Tone, string] {
  if (!isWithinLimit) return ['bad', 'Too many false stops'];
  if (calls === 0) return ['warn', 'Nothing to test it on'];
  if (2 * unjudgedCalls >= calls) return ['warn', 'Often cannot judge'];
  if (failedRuns + passedRuns + unknownRuns + subAgents === 0)
    return ['plain', `Stops no ${runNoun(isSample)}`];
  return passedCalls === 0 ? ['warn', 'False stops unknown'] : ['good', 'Within the limit'];
}

export function Verdict({ test }: { test: BacktestView }): ReactNode {
  const [tone, label] = verdictOn(test);
  return <Badge tone={tone}>{label}</Badge>;
}

function Summary({ test, onWhole }: { test: BacktestView; onWhole(): void }): ReactNode {
  const { runs, failedRuns, passedRuns, unknownRuns, warning } = test;
  const share = (stopped: number, all: number): ReactNode =>
    all > 0 && (
      <>
        {whole(stopped)} <span>of {whole(all)}</span>
      </>
    );
  const figures = {
    'Failed runs stopped': share(failedRuns, runs.failed),
    'Passed runs stopped': share(passedRuns, runs.passed),
    'Stopped, with no verdict': share(unknownRuns, runs.unknown),
  };
  return (
    <div className="card-body">
      {test.isSample && (
        <div className="note plain line spread">
          This is a sample of {counted(runs.failed + runs.passed + runs.unknown, 'run')}.
          <Button onClick={onWhole}>Test it on every run</Button>
        </div>
      )}
      <KeyFigures figures={figures} />
      <p className="muted">
        <Prose text={sentencesOn(test).filter(Boolean).join(' ')} />
      </p>
      {warning && (
        <p className="note warn">
          <Prose text={warning} />
        </p>
      )}
    </div>
  );
}

function sentencesOn(test: BacktestView): (string | false)[] {
  const {
    check,
    calls,
    unjudgedCalls,
    passedCalls,
    falseStops,
    falseStopRate,
    limit,
    isWithinLimit,
    sourceTasks,
    otherTasks,
  } = test;
  if (calls === 0)
    return [
      `No ${runNoun(test.isSample)} ${check.tool ? `calls \`${check.tool}\`` : 'ends a turn on a reply'}.`,
    ];
  const some = (count: number): string =>
    check.tool ? counted(count, 'call') : counted(count, 'reply', 'replies');
  const elsewhere =
    otherTasks.runs.failed + otherTasks.runs.passed > 0
      ? `${counted(otherTasks.failedRuns, 'failed run')}, and falsely stops ${whole(otherTasks.falseStops)} of ${some(otherTasks.passedCalls)}`
      : counted(otherTasks.unknownRuns, 'run');
  const [low, high] = [falseStopRate.low, falseStopRate.high].map((share) => (100 * share).toFixed(1));
  return [
    passedCalls === 0
      ? 'It judged nothing in a passed run, so nothing is known of false stops.'
      : `It falsely stops ${whole(falseStops)} of ${some(passedCalls)} in passed runs (95% interval ${low}–${high}%), and the limit is ${percent(limit)}.`,
    passedCalls > 0 && isWithinLimit && falseStopRate.high > limit && 'They are too few to rule out more.',
    test.stoppedCalls > falseStops &&
      `${counted(test.stoppedCalls - falseStops, 'stop in passed runs is a near miss', 'stops in passed runs are near misses')}, which the tool rejected or the agent fixed.`,
    Object.values(sourceTasks.runs).some(Boolean) &&
      `In tasks that it was not written from, it stops ${elsewhere}.`,
    test.subAgents > 0 && `It also fires in ${counted(test.subAgents, 'sub-agent')}.`,
    unjudgedCalls > 0 && `It could not judge ${whole(unjudgedCalls)} of ${some(calls)}, and lets those pass.`,
  ];
}

const kinds: Record<ExampleKind, [label: string, about: string]> = {
  failed: ['Failed', 'A stop in a failed run need not be at its fault, so read a few.'],
  falseStop: ['False stops', 'These runs passed with the very call that it stops.'],
  nearMiss: [
    'Near misses',
    'These runs passed, but the tool rejected the call or the agent fixed it. They are no false stops.',
  ],
  unknown: ['No verdict', 'Nobody has said whether these runs went well.'],
  unjudged: ['Not judged', 'The check could not be evaluated here, so the call would go through.'],
};

const firstShown = 4;

function Examples({ test: { examples, isWithinLimit } }: { test: BacktestView }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const [isWhole, setWhole] = useState(false);
  const present = (Object.keys(kinds) as ExampleKind[]).filter((one) => examples[one].length > 0);
  const kind = present.find((one) => one === (chosen ?? (!isWithinLimit && 'falseStop'))) ?? present[0];
  if (!kind) return null;
  const all = examples[kind];
  return (
    <div className="card-rows">
      <div className="row">
        {present.length > 1 && (
          <Segments
            label="Runs that it would have stopped"
            value={kind}
            choices={present.map((one) => [one, kinds[one][0]])}
            onChange={setChosen}
          />
        )}
        <p className="muted small">{kinds[kind][1]}</p>
      </div>
      {(isWhole ? all : all.slice(0, firstShown)).map((example) => (
        <Stop key={example.trajectory} example={example} />
      ))}
      {!isWhole && all.length > firstShown && (
        <div className="row">
          <button type="button" className="more" onClick={() => setWhole(true)}>
            Show {counted(all.length - firstShown, 'more run')}
          </button>
        </div>
      )}
    </div>
  );
}

function Stop({
  example: { trajectory, task, trial, step, text, facts, isSource },
}: {
  example: NamedExample;
}): ReactNode {
  return (
    <article className="row sighting">
      <div className="line spread">
        <a className="row-link" href={hrefOf(['runs', trajectory], { step })}>
          {runName(trajectory, task, trial)} · step {step}
        </a>
        {isSource && <span className="muted small">It was written from this task</span>}
      </div>
      <div className="code prose">
        <JsonText text={text} />
      </div>
      {facts.length > 0 && (
        <p className="reason small">
          <Prose text={facts.join('\n')} />
        </p>
      )}
    </article>
  );
}
