import type { ReactNode } from 'react';
import type { Overview } from '../../src/browse/overview.js';
import { between, counted, whole } from '../format.js';
import { useAnalysis } from '../frame/context.js';
import { Card } from '../parts/layout.js';
import { RateChart } from '../parts/rate-chart.js';
import { momentsOf } from '../types/course.js';

export function PassRate({ overview: { periods, grain } }: { overview: Overview }): ReactNode {
  const events = useAnalysis()?.types.flatMap((type) => type.events ?? []);
  const points = periods.flatMap(({ start, passed, failed, low, high }) => {
    const note = `${whole(passed)} of ${counted(passed + failed, 'run')} (${between({ low, high })})`;
    return passed + failed > 0 ? { start, rate: passed / (passed + failed), low, high, note } : [];
  });
  if (points.length < 2) return null;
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
}
