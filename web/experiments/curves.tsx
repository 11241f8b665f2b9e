import { dot, line, type PlotOptions, ruleX } from '@observablehq/plot';
import type { ReactNode } from 'react';
import type { MethodSummary, Summary } from '../../src/lab/compare/summary.js';
import { between, compact, percent, whole } from '../format.js';
import { Chart, grid, percentAxis } from '../parts/chart.js';
import { Card } from '../parts/layout.js';

export const colourOf = (at: number): string => `var(--series-${at % 7})`;

type Point = MethodSummary['byTrial'][number] & { method: string; colour: string; shift: number };

export function Curves({ summary: { methods, metered } }: { summary: Summary }): ReactNode {
  const points = methods.flatMap(({ name, byTrial }, at): Point[] => {
    // Methods share a first attempt, so their intervals would hide each other.
    const shift = (at - (methods.length - 1) / 2) * Math.min(0.05, 0.4 / methods.length);
    return byTrial.map((point) => ({ ...point, method: name, colour: colourOf(at), shift }));
  });
  const told = (what: (point: Point) => string): string =>
    points.map((point) => `${point.method}: ${percent(point.rate)} ${what(point)}`).join('; ');
  return (
    <div className="tiles">
      <Card title="Success by attempt">
        <Chart label={told(({ trial }) => `at attempt ${trial}`)} data={points} draw={byTrial} />
      </Card>
      <Card title="Success against tokens">
        {metered && points.some(({ tokens }) => tokens > 0) ? (
          <Chart label={told(({ tokens }) => `for ${whole(tokens)} tokens`)} data={points} draw={byTokens} />
        ) : (
          <p className="muted">The agent did not report its tokens.</p>
        )}
      </Card>
    </div>
  );
}

function curves(points: readonly Point[], x: (point: Point) => number): PlotOptions {
  const title = (point: Point): string =>
    `${point.method}, trial ${point.trial}\n${percent(point.rate)} (${between(point)}) for ${whole(point.tokens)} tokens`;
  return {
    height: 250,
    marginBottom: 38,
    y: { ...percentAxis, zero: true, nice: 4 },
    color: { type: 'identity' },
    marks: [
      grid(),
      ruleX(points, { x, y1: 'low', y2: 'high', stroke: 'colour', strokeOpacity: 0.4, strokeWidth: 2 }),
      line(points, { x, y: 'rate', z: 'method', stroke: 'colour', strokeWidth: 2 }),
      dot(points, { x, y: 'rate', fill: 'colour', r: 3.5, title, tip: { stroke: 'var(--line-strong)' } }),
    ],
  };
}

const axis = { tickSize: 0, labelAnchor: 'center', labelArrow: false, inset: 14 } as const;

function byTrial(points: readonly Point[]): PlotOptions {
  const ticks = [...new Set(points.map(({ trial }) => trial))];
  const domain = [0.8, Math.max(...ticks) + 0.2];
  return {
    ...curves(points, ({ trial, shift }) => trial + shift),
    x: { ...axis, label: 'Attempts allowed', ticks, domain, tickFormat: 'd' },
  };
}

function byTokens(points: readonly Point[]): PlotOptions {
  const label = 'Tokens a task, learning included';
  return {
    ...curves(points, ({ tokens }) => tokens),
    x: { ...axis, label, zero: true, ticks: 4, tickFormat: compact },
  };
}
