import type { ReactNode } from 'react';
import type { Estimate } from '../../src/learn/estimate.js';
import { act } from '../acting/work.js';
import { send } from '../api.js';
import { useAsked } from '../asked.js';
import { counted } from '../format.js';
import { useStatus } from '../frame/context.js';
import { ImportButton } from '../frame/importing.js';
import { hrefOf } from '../location.js';
import { Button } from '../parts/controls.js';
import { Card, Header } from '../parts/layout.js';
import { Empty, Loaded } from '../parts/states.js';
import { Again } from './again.js';
import { Cost } from './cost.js';
import { JobCard } from './job-card.js';
import { capText, isUnderWay, type Jobs, useJobs, withModel } from './jobs.js';
import { ModelChoice, useChosenModel } from './model-choice.js';
import { NextSteps } from './next-steps.js';
import { RoundResult } from './round-result.js';

export function LearnPage(): ReactNode {
  const { runs, backlog } = useStatus();
  const view = useJobs();
  const isEmpty = runs.passed + runs.failed + runs.unknown + runs.subAgents + backlog === 0;
  return (
    <div className="stack reading-width">
      <Header
        title="Learn"
        parent={{ href: hrefOf([]), label: 'Overview' }}
        about="Find why runs failed, group the causes into types, and write lessons and checks for you to review."
      />
      {isEmpty ? (
        <div className="card">
          <Empty title="There are no runs to learn from">
            <p>Drop a trace file or a folder on this page.</p>
            <ImportButton look="primary" />
          </Empty>
        </div>
      ) : (
        <Loaded view={view}>
          {(jobs) => (
            <>
              {jobs.round && <Round round={jobs.round} />}
              {!isUnderWay(jobs.round) && (
                <Again key={jobs.round?.id} label="Another round…" isFirst={!jobs.round}>
                  <Start jobs={jobs} />
                </Again>
              )}
            </>
          )}
        </Loaded>
      )}
    </div>
  );
}

function Round({ round }: { round: NonNullable<Jobs['round']> }): ReactNode {
  const { id, model, status, result } = round;
  const name = `learning ${withModel(model)}`;
  const stop = (): void =>
    act(id, `stop ${name}`, async () => {
      const now = await send('post /views/learning/stop', undefined, { job: id });
      return {
        text: now.status === 'stopping' ? `Stopping ${name}.` : `The round of ${name} had ended already.`,
      };
    });
  const resume = (): void =>
    act(id, `resume ${name}`, async () => {
      await send('post /views/learning/resume', undefined, { job: id });
      return { text: `Resumed ${name}.` };
    });
  const isPaused = status === 'stopped' || status === 'waiting';
  return (
    <>
      <JobCard
        title={`Learning ${withModel(model)}`}
        job={round}
        onStop={stop}
        onResume={isPaused ? resume : undefined}
      >
        {result && !isPaused && <RoundResult result={result} model={model} />}
      </JobCard>
      {result && !isPaused && <NextSteps />}
    </>
  );
}

const withoutModel =
  'Code finds failed calls, repeated mistakes and departures from a reference. It is free, but it explains fewer failures.';

function Start({ jobs: { models, caps, round } }: { jobs: Jobs }): ReactNode {
  const model = useChosenModel([...models.map(({ name }) => name), 'none'], round?.model) ?? 'none';
  const isFree = model === 'none';
  const asked = useAsked('post /views/learning/estimate', { input: { model }, isOff: isFree });
  const start = (): void =>
    act('learning', `start learning ${withModel(model)}`, async () => {
      await send('post /views/learning/start', undefined, { model });
      return { text: `Started learning ${withModel(model)}.` };
    });
  return (
    <Card title={round ? 'Another round' : 'Choose a model'}>
      <ModelChoice models={models} chosen={model} withoutModel={withoutModel} />
      {!isFree && <Cost asked={asked} caps={caps} work={(estimate) => workText(estimate, capText(caps))} />}
      <div className="line">
        <Button look="primary" disabled={!isFree && !asked.isCurrent} onClick={start}>
          Start learning
        </Button>
        <span className="muted small">
          It may reword or retire candidates, and leaves what you have approved alone.
        </span>
      </div>
    </Card>
  );
}

function workText({ read, judge, calls }: Estimate, cap: string): string {
  if (calls === 0)
    return `No run is left for the model to read. It is called only where an earlier round left types, fixes or checks unwritten${cap && `, for at most ${cap}`}.`;
  const runs = [
    read > 0 && counted(read, 'failure'),
    judge > 0 && `${counted(judge, 'run')} with no verdict`,
  ].filter(Boolean);
  return `The model reads ${runs.join(' and ') || 'what people typed in the coding logs'}, and then writes fixes. A model that reasons at length uses more.`;
}
