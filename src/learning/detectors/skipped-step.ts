import { accepted, type Call } from '../actions.js';
import { isWrite } from '../comparison.js';
import { type Detector, findingType } from '../detector.js';
import { sourceOf } from '../run.js';
import { leavesOf, uniqueBy } from '../words.js';

export const shareValue = (a: Call, b: Call): boolean =>
  leavesOf(a.arguments).some((value) => leavesOf(b.arguments).includes(value));

/** A write made without a call that the answer makes first. A good run may skip a read, so this is not conclusive. */
export const skippedStep: Detector = function* ({ answer, actions, guide }) {
  if (!answer) return;
  for (const { action } of answer.paired) {
    const before = answer.calls.slice(
      0,
      answer.calls.findIndex(({ name }) => name === action.name),
    );
    const done = actions.slice(0, actions.indexOf(action)).filter(accepted);
    for (const right of uniqueBy(before, ({ name }) => name)) {
      if (done.some(({ name }) => name === right.name)) continue;
      // A write that was never made is an omission, and the order of two matters only if they touch one thing.
      const isLate = actions.some(({ name }) => name === right.name) && shareValue(right, action);
      if (isWrite(right, guide) && !isLate) continue;
      const name = `${action.name} without ${right.name} first`;
      const definition = `The right answer calls ${right.name} before ${action.name}, and the run did not.`;
      yield {
        type: findingType({ kind: 'skipped-step', tool: action.name, name, definition }, right.name),
        step: action.step,
        reason: `No ${right.name} came before it, as it does in ${sourceOf(answer)}.`,
        call: action,
        right,
      };
    }
  }
};
