import type { ReactNode } from 'react';
import type { Comparison, Summary } from '../../src/lab/compare/summary.js';
import { snapshot, useView } from '../api.js';
import { whole } from '../format.js';
import { hrefOf, type Query } from '../location.js';
import { Badge } from '../parts/badge.js';
import { Card, Header } from '../parts/layout.js';
import { IntervalBar, liftText } from '../parts/meters.js';
import { Loaded } from '../parts/states.js';
import { SideBySide } from '../runs/side-by-side.js';

const tones = { better: 'good', worse: 'bad', 'not enough evidence': 'plain' } as const;

/** Up to so many tasks are listed without being asked for. */
const fewTasks = 12;

export function Differences({ job, summary }: { job: string; summary: Summary }): ReactNode {
  const { baseline, comparisons, equalTokens } = summary;
  if (comparisons.length === 0) return null;
  return (
    <Card title={`Against ${baseline}`} aside="Points of success, with a 95% interval" flush>
      {comparisons.map((comparison, at) => {
        const { method, score, conclusion, adjustedP } = comparison;
        const isLast = comparisons[at + 1]?.method !== method;
        const equal = isLast && equalTokens.find((one) => one.method === method)?.result;
        const query = { left: baseline, right: method, trials: score === 'transfer' ? 1 : undefined };
        return (
          <div key={`${method} ${score}`} className="row">
            <div className="effect">
              <div className="line">
                <strong>{method}</strong>
                {liftText(comparison)}
                <Badge tone={tones[conclusion]}>{conclusion}</Badge>
              </div>
              <IntervalBar lift={comparison} tone={tones[conclusion]} />
            </div>
            <span className="muted small">
              {score === 'final' ? 'After retries' : 'On the first attempt'}, with a corrected p of{' '}
              {adjustedP < 0.001 ? 'under 0.001' : adjustedP.toFixed(3)}.
              {equal && ` At ${whole(equal.tokens)} tokens each: ${liftText(equal)}.`}
            </span>
            <Tasks
              comparison={comparison}
              hrefFor={(task) => hrefOf(['experiments', job], { task, ...query })}
            />
          </div>
        );
      })}
    </Card>
  );
}

function Tasks({
  comparison,
  hrefFor,
}: {
  comparison: Comparison;
  hrefFor(task: string): string;
}): ReactNode {
  const kinds = [
    ['Fixed', 'good', comparison.fixed],
    ['Broken', 'bad', comparison.broken],
  ] as const;
  return kinds.map(([label, tone, tasks]) =>
    tasks.length === 0 ? (
      <span key={label} className="muted small">
        {label}: none
      </span>
    ) : (
      <details key={label} open={tasks.length <= fewTasks}>
        <summary className="small">
          {label}: {tasks.length}
        </summary>
        <div className="line chips">
          {tasks.map((task) =>
            snapshot ? (
              <Badge key={task} tone={tone}>
                {task}
              </Badge>
            ) : (
              <a key={task} className={`badge ${tone}`} href={hrefFor(task)}>
                {task}
              </a>
            ),
          )}
        </div>
      </details>
    ),
  );
}

/** What two methods did with one task. */
export function TaskPair({
  job,
  query: { task = '', left = '', right = '', trials },
}: {
  job: string;
  query: Query;
}): ReactNode {
  const view = useView('experiments/{id}/pair', {
    id: job,
    query: { task, left, right, trials },
    every: () => 0,
  });
  return (
    <>
      <Header
        title={`Task ${task}`}
        parent={{ href: hrefOf(['experiments', job]), label: 'Experiment' }}
        about={trials ? 'The first attempt of each method.' : 'The last attempt of each method.'}
      />
      <Loaded view={view}>{(pair) => <SideBySide pair={pair} names={[left, right]} />}</Loaded>
    </>
  );
}
