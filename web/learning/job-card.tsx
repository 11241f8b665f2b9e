import type { ReactNode } from 'react';
import type { JobState } from '../../src/server/jobs/watched.js';
import { Subject } from '../acting/intent.js';
import { counted, moment, whole } from '../format.js';
import { Badge, type Tone } from '../parts/badge.js';
import { Button } from '../parts/controls.js';
import { Icon } from '../parts/icon.js';
import { Bar } from '../parts/meters.js';
import { Prose } from '../parts/text.js';
import { isUnderWay, spentText } from './jobs.js';

type Job = JobState<unknown>;

const statuses: Record<Job['status'], [Tone, string]> = {
  running: ['accent', 'Running'],
  stopping: ['plain', 'Stopping'],
  finished: ['good', 'Finished'],
  stopped: ['warn', 'Stopped'],
  waiting: ['warn', 'Waiting for replies'],
  failed: ['bad', 'Ended early'],
};

interface Props {
  title: string;
  job: Job;
  onStop(): void;
  /** Left out where it cannot be resumed. */
  onResume?(): void;
  /** What came of it. */
  children?: ReactNode;
}

export function JobCard({ title, job, onStop, onResume, children }: Props): ReactNode {
  const { id, status, model, startedAt, spent, notices } = job;
  const [tone, label] = statuses[status];
  return (
    <Subject state={id}>
      <section className="card card-body job" aria-label={title}>
        <div className="line spread top">
          <div className="stack tight">
            <div className="line" role="status">
              <h2 className="prose">{title}</h2>
              <Badge tone={tone}>{label}</Badge>
            </div>
            <span className="muted small">
              Started {moment(startedAt)}
              {model !== 'none' && ` · ${spentText(spent)}`}
            </span>
          </div>
          {isUnderWay(job) && (
            <Button disabled={status === 'stopping'} onClick={onStop}>
              Stop
            </Button>
          )}
          {!isUnderWay(job) && onResume && (
            <Button look="primary" onClick={onResume}>
              Resume
            </Button>
          )}
        </div>
        {isUnderWay(job) ? <Phases phases={job.phases} /> : <Ending job={job} />}
        {children}
        {notices.map((text) => (
          <p key={text} className="muted small">
            <Prose text={text} />
          </p>
        ))}
      </section>
    </Subject>
  );
}

function Phases({ phases }: Pick<Job, 'phases'>): ReactNode {
  if (phases.length === 0) return <p className="muted working">Starting.</p>;
  return (
    <ol className="phases" aria-label="Progress">
      {phases.map(({ label, done, total }, at) =>
        at < phases.length - 1 ? (
          <li key={label} className="muted">
            <Icon name="passed" />
            {label}
          </li>
        ) : (
          <li key={label} className="working" aria-current="step">
            <strong>{label}</strong>
            <span className="muted">
              {total === undefined ? whole(done) : `${whole(done)} of ${whole(total)}`}
            </span>
            {total ? <Bar share={done / total} tone="accent" /> : null}
          </li>
        ),
      )}
    </ol>
  );
}

function Ending({ job: { status, reason, batches } }: { job: Job }): ReactNode {
  if (status === 'stopped')
    return <p className="note plain">What it had finished is kept, and is not paid for again.</p>;
  if (status === 'failed')
    return (
      <p className="note bad" role="alert">
        <Prose text={`${reason}\nWhat it had finished is kept.`} />
      </p>
    );
  if (status !== 'waiting') return null;
  return (
    <ol className="instructions">
      {batches.flatMap(({ requests, replies, waiting }) => [
        <li key={requests}>
          Send this file to your provider's batch API. It has {counted(waiting, 'request')} with no reply.
          <div className="code prose">{requests}</div>
        </li>,
        <li key={replies}>
          Save the output on the server's machine as:
          <div className="code prose">{replies}</div>
        </li>,
      ])}
      <li>Resume. Later phases need these replies, so there may be another file to send.</li>
    </ol>
  );
}
