import { useEffect, useLayoutEffect } from 'react';
import { placeOf } from '../location.js';

/** Where the reader was in a list when they opened a run, and the run that they saw last. */
let left: { list: string; scrolled: number; row: number; run?: string } | undefined;

const rowLinks = (): HTMLAnchorElement[] => [
  ...document.querySelectorAll<HTMLAnchorElement>('.runs a.row-link'),
];
const rowOf = (id?: string): number => rowLinks().findIndex(({ hash }) => placeOf(hash).path[1] === id);

/** `list` names the query whose rows are on the screen. Coming back to it from a run puts the reader where they were. */
export function useListPlace(list: string, hasRows: boolean): void {
  // This runs while the rows are still there.
  useLayoutEffect(
    () => () => {
      const [section, run] = placeOf(location.hash).path;
      if (section === 'runs' && run) left = { list, scrolled: scrollY, row: rowOf(run), run };
    },
    [list],
  );
  useEffect(() => {
    if (!hasRows) return;
    // The page goes to its top when it opens, and this must come after that.
    const frame = requestAnimationFrame(() => {
      if (left?.list === list) goBackTo(left);
      left = undefined;
    });
    return () => cancelAnimationFrame(frame);
  }, [list, hasRows]);
}

function goBackTo({ scrolled, row, run }: NonNullable<typeof left>): void {
  scrollTo(0, scrolled);
  // A verdict may have taken the run out of the list, and then the next one has its row.
  const link = rowLinks()[rowOf(run)] ?? rowLinks()[row];
  link?.focus({ preventScroll: true });
  const { top = 0, bottom = 0 } = link?.getBoundingClientRect() ?? {};
  if (top < 0 || bottom > innerHeight) link?.scrollIntoView({ block: 'center' });
}

/** The reader may move from run to run before they go back. */
export function useReturnTo(run: string): void {
  useEffect(() => {
    left &&= { ...left, run };
  }, [run]);
}
