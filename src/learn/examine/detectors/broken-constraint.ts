import { clipped } from '../../../core/text.js';
import { type Detector, findingType } from '../detector.js';
import { lastStep } from '../run.js';

/**
 * A type for each named constraint that the check found broken. Where the run's calls can be compared with
 * right ones, those say more, and this says nothing.
 */
export const brokenConstraint: Detector = function* (run) {
  if (run.answer && run.actions.length + run.answer.calls.length > 0) return;
  for (const { name, complaint } of run.broken) {
    const words = clipped(name.replaceAll('_', ' '), 80);
    const type = findingType(
      {
        kind: 'broken-constraint',
        name: `Broke the constraint "${words}"`,
        definition: `The check found that the answer does not meet the constraint "${words}".`,
        excerpts: [words],
        advice: {
          when: 'you are about to give your answer',
          rule: `go through it once for the constraint "${words}", which earlier answers broke, and mend what does not meet it.`,
        },
      },
      name,
    );
    const reason = complaint ? clipped(complaint, 200) : `The check names "${words}".`;
    yield { type, step: lastStep(run), reason, conclusive: true };
  }
};
