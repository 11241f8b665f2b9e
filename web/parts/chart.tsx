import { gridY, type PlotOptions, plot } from '@observablehq/plot';
import { type ReactNode, useEffect, useRef, useState } from 'react';

export const grid = () => gridY({ stroke: 'var(--line)', strokeOpacity: 1, ticks: 4 });

export const percentAxis = { label: null, ticks: 4, tickSize: 0, tickFormat: '~%' } as const;

interface Props<Data> {
  /** What it shows, in words. */
  label: string;
  data: Data;
  draw(data: Data, width: number): PlotOptions;
}

/** As wide as its place. It is drawn again only when the data differ, so a tip stays open while the page is polled. */
export function Chart<Data>({ label, data, draw }: Props<Data>): ReactNode {
  const json = JSON.stringify(data);
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (holder.current) observer.observe(holder.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (width === 0) return;
    const drawn = plot({
      marginLeft: 40,
      marginRight: 16,
      ...draw(JSON.parse(json), width),
      width,
      figure: false,
    });
    // Our policy allows no style element but the page's own.
    drawn.querySelector('style')?.remove();
    drawn.setAttribute('aria-hidden', 'true');
    holder.current?.replaceChildren(drawn);
  }, [json, draw, width]);
  return <div ref={holder} className="chart" role="img" aria-label={label} />;
}
