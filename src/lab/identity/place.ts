import type { Line } from './lines.js';

/** Tells one copy of a line from the others. */
export interface Place {
  /** Its index among the lines that say the same, and their number. */
  copy: number;
  copies: number;
  /** The nearest lines, nearest first. */
  above: string[];
  below: string[];
}

const reach = 3;

export const copiesOf = (lines: readonly Line[], text?: string): Line[] =>
  lines.filter(({ line }) => line === text);

function around(lines: readonly Line[], at: number): Pick<Place, 'above' | 'below'> {
  const texts = (from: number, to: number) => lines.slice(Math.max(0, from), to).map(({ line }) => line);
  return { above: texts(at - reach, at).reverse(), below: texts(at + 1, at + 1 + reach) };
}

export function placeOf(lines: readonly Line[], line: Line): Place {
  const copies = copiesOf(lines, line.line);
  return { copy: copies.indexOf(line), copies: copies.length, ...around(lines, lines.indexOf(line)) };
}

/** The copy that was meant, in a text that may have been edited since. Nothing where that is in doubt. */
export function located(lines: readonly Line[], text?: string, place?: Place): Line | undefined {
  const copies = copiesOf(lines, text);
  if (!place) return copies.length === 1 ? copies[0] : undefined;
  const scored = lines.flatMap((line, at) => {
    if (line.line !== text) return [];
    const now = around(lines, at);
    const kept = (side: 'above' | 'below') => place[side].filter((one) => now[side].includes(one)).length;
    return { line, score: kept('above') + kept('below') };
  });
  const top = scored.reduce((most, { score }) => Math.max(most, score), 0);
  const best = scored.flatMap(({ line, score }) => (score === top ? line : []));
  const counted = copies[place.copy];
  if (copies.length === place.copies && counted && best.includes(counted)) return counted;
  // Where a copy may have gone, a mere likeness could be that of its twin.
  const needed = copies.length > place.copies ? 1 : place.above.length + place.below.length;
  return best.length === 1 && top >= needed ? best[0] : undefined;
}
