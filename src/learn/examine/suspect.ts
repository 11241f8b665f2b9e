import { isTooLong, tooLong } from '../../core/run-length.js';
import type { Fault } from '../../core/taxonomy.js';
import { accepted } from './actions.js';
import { isWrite } from './comparison.js';
import { contributions, originOfConclusion } from './conclusion.js';
import { lastStep, type Run } from './run.js';

/** Where to start reading a failed run in which no detector found a fault. It has no type, and explains nothing. */
export function suspectIn(run: Run): Pick<Fault, 'step' | 'reason'> {
  if (isTooLong({ trajectory: run, reference: run.reference }))
    return { step: lastStep(run), reason: tooLong };
  const write = run.actions.find((action) => accepted(action) && isWrite(action, run.guide));
  if (write) return { step: write.step, reason: `A guess: ${write.name} is the first change that it made.` };
  if (run.actions.length > 0)
    return { step: lastStep(run), reason: 'A guess: it ends here, having changed nothing.' };
  const origin = originOfConclusion(run);
  if (origin) return { step: origin.index, reason: 'A guess: its conclusion first appears here.' };
  const [lead, ...rest] = contributions(run);
  const other = rest.find(({ speaker }) => speaker !== lead?.speaker);
  return other
    ? { step: other.index, reason: 'A guess: here the work first passes to another agent.' }
    : { step: lastStep(run), reason: 'A guess: this is its last reply.' };
}
