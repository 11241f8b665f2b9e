import type { ReactNode } from 'react';
import type { Overview } from '../../src/browse/overview.js';
import { between, counted, whole } from '../format.js';
import { useAnalysis } from '../frame/context.js';
import { Card } from '../parts/layout.js';
import { RateChart } from '../parts/rate-chart.js';
import { momentsOf, oneTime } from '../types/course.js';

export function PassRate({ overview: { periods, grain, totals } }: { overview: Overview }): ReactNode {
  const events = useAnalysis()?.types.flatMap((type) => type.events ?? []);
  const points = periods.flatMap(({ start, passed, failed, low, high }) => {
    const note = `${whole(passed)} of ${counted(passed + failed, 'run')} (${between({ low, high })})`;
    return passed + failed > 0 ? { start, rate: passed / (passed + failed), low, high, note } : [];
  });
  if (points.length > 1)
    return (
      <Card title="Pass rate" aside={`By ${grain} in UTC, with a 95% interval`}>
        <RateChart
          name="Pass rate"
          grain={grain}
          points={points}
          moments={momentsOf(events)}
          colour="var(--accent)"
        />
      </Card>
    );

  const parts = [
    ['good', totals.passed, 'passed'],
    ['bad', totals.failed, 'failed'],
    ['plain', totals.unknown, 'with no verdict'],
  ] as const;
  const some = parts.filter(([, count]) => count > 0);
  return (
    <Card title="Outcomes">
      <div className="shares" aria-hidden="true">
        {some.map(([tone, count]) => (
          <i key={tone} className={tone} style={{ flexGrow: count }} />
        ))}
      </div>
      <ul className="legend">
        {some.map(([tone, count, label]) => (
          <li key={tone}>
            <i className={tone} />
            {whole(count)} {label}
          </li>
        ))}
      </ul>
      <p className="muted small">{whyNoTrend(periods.length)}</p>
    </Card>
  );
}

function whyNoTrend(periods: number): string {
  if (periods === 0) return 'No run lies in this range.';
  return periods === 1 ? oneTime : 'Too few runs have a verdict to show a trend.';
}
