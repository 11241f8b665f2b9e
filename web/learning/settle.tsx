import type { ReactNode } from 'react';
import type { RunChange } from '../../src/browse/run-changes.js';
import type { Unsettled } from '../../src/browse/to-settle.js';
import { Subject } from '../acting/intent.js';
import { act } from '../acting/work.js';
import { send, useView } from '../api.js';
import { counted, credit, runName } from '../format.js';
import { hrefOf } from '../location.js';
import { Badge } from '../parts/badge.js';
import { Button } from '../parts/controls.js';
import { Header } from '../parts/layout.js';
import { Quotes } from '../parts/quotes.js';
import { Empty, Loaded } from '../parts/states.js';
import { Clamped, Prose } from '../parts/text.js';
import { NextSteps } from './next-steps.js';

export function SettlePage(): ReactNode {
  return (
    <div className="stack reading-width">
      <Header
        title="Failures to settle"
        parent={{ href: hrefOf(['learn']), label: 'Learn' }}
        about="These runs are marked as failed, but a model that read them found the agent right. Your answer overrules both."
      />
      <Loaded view={useView('to-settle')}>
        {({ runs, hasMore }) => (
          <Subject state={runs.map(({ id }) => id).join()}>
            {runs.map((run) => (
              <Case key={run.id} run={run} />
            ))}
            {hasMore && <p className="muted">More follow as you settle these.</p>}
            {runs.length === 0 && (
              <>
                <div className="card">
                  <Empty title="Nothing is left to settle" />
                </div>
                <NextSteps />
              </>
            )}
          </Subject>
        )}
      </Loaded>
    </div>
  );
}

/** For the first page. */
export function ToSettleNote(): ReactNode {
  const { runs = [], hasMore } = useView('to-settle').data ?? {};
  if (runs.length === 0) return null;
  return (
    <p className="note warn line spread">
      The agent seems right in {hasMore && 'over '}
      {counted(runs.length, 'failure')}.<a href={hrefOf(['learn', 'settle'])}>Settle them</a>
    </p>
  );
}

const nameOf = ({ id, task, trial }: Unsettled): string => runName(id, task, trial);

const undoOf = (run: Unsettled, change: RunChange) => async (): Promise<undefined> => {
  await send('post /views/trajectories/{id}/undo', run.id, change);
};

function pass(run: Unsettled): void {
  act(run.id, `mark ${nameOf(run)} as passed`, async () => {
    const { change } = await send('post /views/trajectories/{id}/verdict', run.id, { passed: true });
    return {
      text: `Marked ${nameOf(run)} as passed.\nYour verdict overrules any other.`,
      undo: undoOf(run, change),
    };
  });
}

function blame(run: Unsettled): void {
  const { step, type, reason } = run.fault;
  act(run.id, `mark ${nameOf(run)} as the agent's failure`, async () => {
    const given = { step, drops: [{ step, type, reason }] };
    const { change } = await send('post /views/trajectories/{id}/fault', run.id, given);
    return {
      text: `Marked ${nameOf(run)} as the agent's failure, at step ${step}.\nOpen the run to give that fault a type.`,
      undo: undoOf(run, change),
    };
  });
}

function Case({ run }: { run: Unsettled }): ReactNode {
  const { id, request, feedback, model, fault } = run;
  return (
    <article className="card card-body" aria-label={nameOf(run)}>
      <div className="line spread">
        <a href={hrefOf(['runs', id], { step: fault.step })}>
          <strong>
            {nameOf(run)} · step {fault.step}
          </strong>
        </a>
        <Badge tone="warn">
          {fault.atFault === 'user' ? 'The user seems at fault' : 'The verdict seems wrong'}
        </Badge>
      </div>
      <p className="muted prose">{request}</p>
      <p>
        <Prose text={fault.reason} />
      </p>
      <Quotes trajectory={id} quotes={fault.quotes} />
      <p className="muted small">Found {credit({ author: 'model', model })}</p>
      {feedback && (
        <div className="muted small">
          <Clamped text={`The verdict says: ${feedback}`} lines={2} />
        </div>
      )}
      <div className="line">
        <Button onClick={() => pass(run)}>The agent was right</Button>
        <Button onClick={() => blame(run)}>The agent was at fault</Button>
      </div>
    </article>
  );
}
