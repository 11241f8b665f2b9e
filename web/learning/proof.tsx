import type { ReactNode } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import type { ReplayEstimate } from '../../src/prove/replay/estimate.js';
import type { ProofState } from '../../src/server/jobs/prover.js';
import { Subject } from '../acting/intent.js';
import { act } from '../acting/work.js';
import { send, useView } from '../api.js';
import { useAsked } from '../asked.js';
import { counted } from '../format.js';
import { lessonName } from '../lessons/changes.js';
import { LessonBadges } from '../lessons/lesson-rows.js';
import { hrefOf } from '../location.js';
import { Button } from '../parts/controls.js';
import { Card, Header } from '../parts/layout.js';
import { Loaded } from '../parts/states.js';
import { Prose } from '../parts/text.js';
import { Again } from './again.js';
import { Cost } from './cost.js';
import { JobCard } from './job-card.js';
import { isUnderWay, type Jobs, useJobs, useWatched } from './jobs.js';
import { ModelChoice, useChosenModel } from './model-choice.js';
import { ProofResult } from './proof-result.js';

export function ProofPage({ id }: { id: string }): ReactNode {
  const jobs = useJobs().data;
  const own = useWatched('proofs/{id}', id).data;
  // One of earlier words is still shown while it runs, so that it can be stopped.
  const proof = jobs?.proof?.lesson.id === id && !isUnderWay(own?.proof) ? jobs.proof : own?.proof;
  return (
    <div className="stack reading-width">
      <Header
        title="Test a lesson"
        parent={{ href: hrefOf(['lessons', id]), label: 'The lesson' }}
        about="A model takes recorded steps again, with the lesson and without it. None of its calls is run, so this shows a changed step, not a changed outcome."
      />
      <Loaded view={useView('lessons/{id}', { id })}>
        {(lesson) => (
          <>
            <div className="card card-body">
              <div className="line">
                <LessonBadges
                  lesson={{ status: lesson.status, pinned: lesson.pinned, check: lesson.check }}
                />
                <span className="muted small">
                  {id} · version {lesson.version}
                </span>
              </div>
              <Prose text={lesson.text} />
            </div>
            {proof && <Proof proof={proof} lesson={lesson} />}
            {jobs && own && !isUnderWay(proof) && (
              <Subject state={lesson.version}>
                <Again key={proof?.id} label="Start over…" isFirst={!proof}>
                  <Start key={lesson.version} jobs={jobs} lesson={lesson} last={proof?.model} />
                </Again>
              </Subject>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

function Proof({ proof, lesson }: { proof: ProofState; lesson: LessonView }): ReactNode {
  const { id, model, status, result } = proof;
  const name = `the test of ${lessonName(lesson)}`;
  const stop = (): void =>
    act(id, `stop ${name}`, async () => {
      const now = await send('post /views/proofs/{id}/stop', lesson.id, { job: id });
      return { text: now.status === 'stopping' ? `Stopping ${name}.` : `It was too late to stop ${name}.` };
    });
  const resume = (): void =>
    act(id, `resume ${name}`, async () => {
      await send('post /views/proofs/{id}/resume', lesson.id, { job: id });
      return { text: `Resumed ${name}.` };
    });
  const phases = proof.phases.map((phase) =>
    phase.label === 'steps' ? { ...phase, label: 'Taking steps again' } : phase,
  );
  return (
    <JobCard
      title={`Replay with ${model}`}
      job={{ ...proof, phases }}
      onStop={stop}
      onResume={status === 'finished' ? undefined : resume}
    >
      {result && <ProofResult result={result} isWhole={status === 'finished'} />}
    </JobCard>
  );
}

function Start({ jobs, lesson, last }: { jobs: Jobs; lesson: LessonView; last?: string }): ReactNode {
  const { id, version } = lesson;
  const model = useChosenModel(
    jobs.models.map(({ name }) => name),
    last,
  );
  const asked = useAsked('post /views/proofs/{id}/estimate', {
    id,
    input: { model: model ?? '' },
    isOff: !model,
  });
  const other = jobs.proof?.lesson;
  const start = (): void =>
    act(id, `start a test of ${lessonName(lesson)}`, async () => {
      await send('post /views/proofs/{id}/start', id, { model: model ?? '', version });
      return { text: `Started a test of ${lessonName(lesson)} with ${model}.` };
    });
  return (
    <Card title="Choose the model that your agent uses">
      <ModelChoice models={jobs.models} chosen={model} />
      {model && <Cost asked={asked} caps={jobs.caps} work={workText} />}
      {other && (
        <p className="note plain">
          One test runs at a time, and <a href={hrefOf(['proofs', other.id])}>that of lesson {other.id}</a> is
          under way.
        </p>
      )}
      {model && (
        <div className="line">
          <Button
            look="primary"
            disabled={!asked.isCurrent || !asked.answer?.calls || Boolean(other)}
            onClick={start}
          >
            Start the test
          </Button>
          <span className="muted small">
            A lesson that helps becomes proven, so agents get it. One that harms is retired, unless it is
            pinned.
          </span>
        </div>
      )}
    </Card>
  );
}

function workText({ pairs, read, leftOut, unjudged }: ReplayEstimate): string {
  const reading =
    read > 0
      ? `The model first reads ${counted(read, 'new failure')}, which may give more steps and cost more. `
      : '';
  if (pairs > 0)
    return `${reading}It takes up to ${counted(pairs, 'recorded step')} again, and stops as soon as the answer is clear.`;
  if (read > 0) return `${reading}No other recorded step fits the lesson.`;
  if (leftOut > 0)
    return 'There is nothing to test it on yet. It was written from every recorded mistake of its kind, and a fair test needs others. Import newer runs, and test it before you learn again.';
  if (unjudged)
    return 'Only a model could judge the steps that fit it. Restart the server with `--evaluator-model`.';
  return 'There is nothing to test it on yet, since no recorded mistake or passed run fits it. Import more runs that have verdicts.';
}
