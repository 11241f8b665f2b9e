import { dot, lineY, type PlotOptions, pointerX, tip } from '@observablehq/plot';
import type { ReactNode } from 'react';
import type { TrainingView } from '../../src/browse/experiments.js';
import { Chart, grid } from '../parts/chart.js';
import { Card } from '../parts/layout.js';

type Losses = TrainingView['losses'];

export function Training({ training: { losses, end, subject } }: { training: TrainingView }): ReactNode {
  const first = losses[0]?.loss.toFixed(3);
  const last = losses.at(-1)?.loss.toFixed(3);
  return (
    <>
      <Card title="Training loss" aside={last ? `${subject} · from ${first} to ${last}` : subject}>
        {last ? (
          <Chart label={`Training loss, from ${first} to ${last}`} data={losses} draw={draw} />
        ) : (
          <p className="muted">No step has ended yet.</p>
        )}
      </Card>
      {end && (
        <Card title="The reflector's card" flush>
          {end.lines.map((line) => (
            <p key={line} className="row prose">
              {line}
            </p>
          ))}
        </Card>
      )}
    </>
  );
}

function draw(losses: Losses): PlotOptions {
  const channels = { x: 'step', y: 'loss' };
  const title = ({ step, loss }: Losses[number]): string => `Step ${step}\nLoss ${loss.toFixed(3)}`;
  return {
    height: 280,
    marginBottom: 38,
    x: {
      label: 'Step',
      labelAnchor: 'center',
      labelArrow: false,
      tickSize: 0,
      ticks: Math.max(1, Math.min(6, losses.length - 1)),
      tickFormat: 'd',
    },
    y: { label: null, zero: true, nice: 4, ticks: 4, tickSize: 0 },
    marks: [
      grid(),
      lineY(losses, { ...channels, stroke: 'var(--accent)', strokeWidth: 2 }),
      dot(losses.slice(-1), { ...channels, fill: 'var(--accent)' }),
      tip(losses, pointerX({ ...channels, title, stroke: 'var(--line-strong)' })),
    ],
  };
}
