import type { ReactNode } from 'react';
import type { ComparisonView } from '../../src/browse/experiments.js';
import type { Summary } from '../../src/lab/compare/summary.js';
import { between, counted, percent, whole } from '../format.js';
import { Badge } from '../parts/badge.js';
import { Card, Table } from '../parts/layout.js';
import { Empty } from '../parts/states.js';
import { Curves, colourOf } from './curves.js';
import { Differences } from './differences.js';

export function Comparison({
  comparison: { job, summary, settings },
}: {
  comparison: ComparisonView;
}): ReactNode {
  if (!summary)
    return (
      <div className="card">
        <Empty title="No test task is done yet">
          <p>A task counts once every method has a verdict on it.</p>
        </Empty>
      </div>
    );
  const { tasks, actorModel, repeats, seed } = settings;
  const done = summary.counted < summary.total ? `${whole(summary.counted)} of ` : '';
  const facts = [actorModel, repeats > 1 && counted(repeats, 'repeat'), `seed ${seed}`]
    .filter(Boolean)
    .join(' · ');
  return (
    <>
      <Card title={`${done}${counted(summary.total, 'task')} of ${tasks}`} aside={facts} flush>
        <Scores summary={summary} />
        <p className="row muted small">
          Intervals are 95%, over tasks.
          {summary.methods.some(({ oracle }) => oracle) &&
            ' An oracle told the retries when to stop, which nothing does in production.'}
        </p>
      </Card>
      <Curves summary={summary} />
      <Differences job={job} summary={summary} />
    </>
  );
}

function Scores({ summary: { methods, baseline, metered } }: { summary: Summary }): ReactNode {
  return (
    <Table label="Scores">
      <thead>
        <tr>
          <th>Method</th>
          <th className="number">First attempt</th>
          <th className="number">After retries</th>
          <th className="number">Tokens a task</th>
        </tr>
      </thead>
      <tbody>
        {methods.map(({ name, firstAttempt, transfer, final, byTrial, tokensPerTask }, at) => (
          <tr key={name}>
            <td>
              <span className="measure">
                <i className="swatch" style={{ background: colourOf(at) }} />
                <strong>{name}</strong>
                {name === baseline && <Badge>baseline</Badge>}
                {transfer && <Badge tone="accent">with lessons</Badge>}
              </span>
            </td>
            {[firstAttempt ?? transfer, byTrial.length > 1 && final].map((rate, column) => (
              <td key={column} className="number">
                {rate ? (
                  <>
                    <strong>{percent(rate.rate)}</strong> <span className="muted small">{between(rate)}</span>
                  </>
                ) : (
                  '–'
                )}
              </td>
            ))}
            <td className="number">{metered ? whole(tokensPerTask) : '–'}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
