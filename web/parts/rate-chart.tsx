import { areaY, dot, lineY, type PlotOptions, pointerX, ruleX, text, tip } from '@observablehq/plot';
import type { ReactNode } from 'react';
import { type Grain, grains, startOf } from '../../src/core/catalogue.js';
import { percent, periodName } from '../format.js';
import { Chart, grid, percentAxis } from './chart.js';

export interface RatePoint {
  start: string;
  rate: number;
  low?: number;
  high?: number;
  note: string;
}

export interface Moment {
  at: string;
  label: string;
}

interface Props {
  name: string;
  grain: Grain;
  points: readonly RatePoint[];
  moments: readonly Moment[];
  colour: string;
}

export function RateChart(props: Props): ReactNode {
  const { name, points } = props;
  const first = percent(points[0]?.rate ?? 0);
  const last = percent(points.at(-1)?.rate ?? 0);
  return <Chart label={`${name} over time, from ${first} to ${last}`} data={props} draw={draw} />;
}

function draw({ grain, points, moments, colour }: Props, width: number): PlotOptions {
  const x = ({ start }: RatePoint): Date => new Date(start);
  const from = Date.parse(points[0]?.start ?? '');
  const to = Date.parse(points.at(-1)?.start ?? '');
  // A moment stands at the point that counts its runs. One that came long after the last is drawn just past it.
  const timeOf = ({ at }: Moment): number =>
    Math.min(Date.parse(startOf(at.slice(0, grains[grain]))), to + (to - from) / 20);
  const shown = moments.filter((moment) => timeOf(moment) >= from).sort((a, b) => timeOf(a) - timeOf(b));
  const labelled: Moment[] = [];
  for (const moment of shown) {
    const before = labelled.at(-1);
    if (!before || ((timeOf(moment) - timeOf(before)) / (to - from)) * width > 130) labelled.push(moment);
  }
  const title = (point: RatePoint): string =>
    `${periodName(point.start, grain)}\n${percent(point.rate)} · ${point.note}`;
  return {
    height: 230,
    x: { type: 'utc', label: null, tickSize: 0, tickPadding: 8, ticks: Math.min(points.length, width / 90) },
    y: {
      ...percentAxis,
      domain: [0, Math.max(0.01, ...points.map(({ rate, high = rate }) => high))],
      nice: 4,
    },
    marginTop: 24,
    marginBottom: 34,
    marks: [
      grid(),
      areaY(points, {
        x,
        y1: ({ low = 0 }) => low,
        y2: ({ rate, high = rate }) => high,
        fill: colour,
        fillOpacity: 0.12,
      }),
      ruleX(shown, { x: timeOf, stroke: 'var(--good)', strokeDasharray: '4 3', strokeWidth: 1.5 }),
      text(labelled, {
        x: timeOf,
        text: 'label',
        frameAnchor: 'top',
        textAnchor: 'end',
        dy: -15,
        dx: 4,
        fill: 'var(--good)',
      }),
      lineY(points, { x, y: 'rate', stroke: colour, strokeWidth: 2 }),
      dot(points.length <= 31 ? points : [], { x, y: 'rate', fill: colour, r: 2.5 }),
      tip(points, pointerX({ x, y: 'rate', title, stroke: 'var(--line-strong)' })),
    ],
  };
}
