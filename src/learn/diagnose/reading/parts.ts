import type { Trajectory } from '../../../core/trial.js';
import { clip, estimateTokens, largest } from '../../../platform/models/fit.js';
import { requestOf } from '../../examine/run.js';
import { stepTexts } from '../../model/whole-run.js';

/** Of each part's room, for what the user said elsewhere in the run. */
const requestShare = 0.2;

/** The text of a run, in as few parts as fit this many tokens each. No step is left out or shortened. */
export function partsOf(trajectory: Trajectory, tokens: number): string[] {
  const steps = stepTexts(trajectory);
  const whole = steps.join('\n');
  if (estimateTokens(whole) <= tokens) return [whole];
  const request = `All that the user says in the run: ${clip(requestOf(trajectory), tokens * requestShare)}`;
  const room = tokens - estimateTokens(request);
  const parts: string[][] = [];
  let left = 0;
  for (const piece of steps.flatMap((step) => piecesOf(step, room))) {
    const size = estimateTokens(piece) + 1;
    if (size > left) {
      parts.push([request]);
      left = room;
    }
    parts.at(-1)?.push(piece);
    left -= size;
  }
  return parts.map((part) => part.join('\n'));
}

/** A step that is longer than a part goes on in the next, under its own number. */
function piecesOf(step: string, tokens: number): string[] {
  const label = `${/^\[\d+\]/.exec(step)?.[0] ?? ''} (continued) `;
  const pieces: string[] = [];
  for (let from = 0; from < step.length; ) {
    const opening = from > 0 ? label : '';
    const fits = (length: number): boolean =>
      estimateTokens(opening + step.slice(from, from + length)) < tokens;
    const most = Math.min(step.length - from, Math.floor(tokens * 8));
    const length = fits(most) ? most : largest(1, most, fits);
    pieces.push(opening + step.slice(from, from + length));
    from += length;
  }
  return pieces;
}
