import type { Interval } from '../../src/platform/statistics/wilson.js';

interface Row {
  label: string;
  /** One for each series. */
  marks: (Interval & { rate: number })[];
}

const [width, left, right, top, step] = [720, 130, 690, 62, 36];
const colours = ['#2563eb', '#c2410c'];
const x = (share: number): number => Math.round(left + share * (right - left));

/** Rates with their intervals, as an SVG. The second series has squares, so that it needs no colour. */
export function plot(rows: readonly Row[], series: readonly string[]): string {
  const bottom = top + rows.length * step;
  const dot = (at: number, cx: number, cy: number): string =>
    `<rect x="${cx - 5}" y="${cy - 5}" width="10" height="10" rx="${at ? 0 : 5}" fill="${colours[at]}"/>`;
  const grid = [0, 0.25, 0.5, 0.75, 1].map(
    (share) =>
      `<path d="M${x(share)} ${top}V${bottom}" stroke="#ddd"/><text x="${x(share)}" y="${bottom + 18}" text-anchor="middle">${share * 100}%</text>`,
  );
  const legend = series.map(
    (name, at) =>
      `${dot(at, left + 5 + at * 250, 46)}<text x="${left + 16 + at * 250}" y="50">${name}</text>`,
  );
  const lines = rows.flatMap(({ label, marks }, row) => [
    `<text x="${left - 12}" y="${top + row * step + 22}" text-anchor="end">${label}</text>`,
    ...marks.map(({ rate, low, high }, at) => {
      const y = top + row * step + 12 + at * 12;
      return `<path d="M${x(low)} ${y}H${x(high)}" stroke="${colours[at]}" stroke-width="2"/>${dot(at, x(rate), y)}`;
    }),
  ]);
  const title = 'First attempts that pass, with 95% intervals';
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${bottom + 30}" font-family="sans-serif" font-size="13" fill="#222">`,
    `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="${left}" y="24" font-weight="bold">${title}</text>`,
    ...legend,
    ...grid,
    ...lines,
    '</svg>',
  ].join('\n')}\n`;
}
