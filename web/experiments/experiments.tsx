import type { ReactNode } from 'react';
import type { ListedExperiment } from '../../src/browse/experiments.js';
import { snapshot, useView, type View } from '../api.js';
import { moment, percent } from '../format.js';
import { useCommand } from '../frame/context.js';
import { hrefOf, usePlace } from '../location.js';
import { Badge } from '../parts/badge.js';
import { Header } from '../parts/layout.js';
import { Bar } from '../parts/meters.js';
import { Split } from '../parts/split.js';
import { Empty, Loaded } from '../parts/states.js';
import { Prose } from '../parts/text.js';
import { Comparison } from './comparison.js';
import { TaskPair } from './differences.js';
import { Training } from './training.js';

const tones = { running: 'accent', finished: 'good', unfinished: 'warn', abandoned: 'plain' } as const;

const pace = (latest?: View<'experiments/{id}'>): number => (latest?.status === 'running' ? 1500 : 5000);

export function Experiments({ id }: { id?: string }): ReactNode {
  const view = useView('experiments');
  const { query } = usePlace();
  const compare = useCommand('compare house-rules --methods retry,reflexion --model local');
  if (id && query.task) return <TaskPair job={id} query={query} />;
  const empty = (
    <Empty title="No experiments yet">
      <p>A comparison of methods, or the training of a reflector, shows here while it runs.</p>
      {!snapshot && <div className="code prose">{compare}</div>}
    </Empty>
  );
  return (
    <>
      <Header title="Experiments" />
      <Loaded view={view}>
        {(all) => {
          const selected = id ?? all[0]?.job;
          const items = all.map((one) => ({
            id: one.job,
            href: hrefOf(['experiments', one.job]),
            content: <Item experiment={one} />,
          }));
          return (
            <Split
              noun="experiment"
              items={items}
              selected={selected}
              isNamed={id !== undefined}
              back={hrefOf(['experiments'])}
              empty={empty}
            >
              {selected && <Detail key={selected} id={selected} />}
            </Split>
          );
        }}
      </Loaded>
    </>
  );
}

function Item({
  experiment: { title, subject, status, startedAt, stopped },
}: {
  experiment: ListedExperiment;
}): ReactNode {
  return (
    <>
      <strong className="prose">{title}</strong>
      <span className="line">
        <Badge tone={tones[status]}>{status}</Badge>
        <span className="muted small prose">
          {subject} · {moment(startedAt)}
        </span>
      </span>
      {stopped && <span className="muted small clip">{stopped}</span>}
    </>
  );
}

function Detail({ id }: { id: string }): ReactNode {
  return (
    <Loaded view={useView('experiments/{id}', { id, every: pace })}>
      {(experiment) => {
        const { status, progress, updatedAt, stopped } = experiment;
        return (
          <>
            {status !== 'finished' && (
              <div className={`note ${tones[status]} stack tight`}>
                <span>
                  <strong>{percent(progress)} done</strong>, as of {moment(updatedAt)}.{' '}
                  {standingOf(experiment)}
                </span>
                {stopped && <Prose text={`Why it stopped: ${stopped}`} />}
                <Bar share={progress} tone={tones[status]} />
              </div>
            )}
            {experiment.kind === 'compare' ? (
              <Comparison comparison={experiment} />
            ) : (
              <Training training={experiment} />
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function standingOf({ status, stopped }: ListedExperiment): string {
  if (status === 'running') return 'Figures are of what is done so far, and may still turn.';
  if (status !== 'unfinished') return 'A fresh start took its place.';
  const sentences = [
    !stopped && 'Its process recorded no reason for stopping.',
    !snapshot && 'The same command resumes it.',
  ];
  return sentences.filter(Boolean).join(' ');
}
