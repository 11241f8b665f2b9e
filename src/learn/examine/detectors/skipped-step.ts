import { leavesOf } from '../../../core/json.js';
import { uniqueBy } from '../../../core/lists.js';
import { acceptedPlaces, type Call } from '../actions.js';
import { isWrite } from '../comparison.js';
import { type Detector, findingType } from '../detector.js';
import { named } from '../lookups.js';
import { sourceOf } from '../run.js';

export function shareValue(a: Call, b: Call): boolean {
  const values = new Set(leavesOf(b.arguments));
  return leavesOf(a.arguments).some((value) => values.has(value));
}

/** With many tools there could be a finding for every two of them. */
const most = { toolsBefore: 50, findings: 200 };

/** A write made without a call that the answer makes first. A good run may skip a read, so this is not conclusive. */
export const skippedStep: Detector = function* ({ answer, actions, guide }) {
  if (!answer) return;
  const firstCalls = uniqueBy(answer.calls, ({ name }) => name);
  const ranks = new Map(firstCalls.map(({ name }, rank) => [name, rank]));
  const places = new Map(actions.map((action, at) => [action, at]));
  let found = 0;
  for (const { action } of answer.paired) {
    const rank = ranks.get(action.name) ?? 0;
    for (const right of firstCalls.slice(Math.max(0, rank - most.toolsBefore), rank)) {
      const [done = Infinity] = acceptedPlaces(actions).get(right.name) ?? [];
      if (done < (places.get(action) ?? 0)) continue;
      // A write that was never made is an omission, and the order of two matters only if they touch one thing.
      const isLate = named(actions, right.name).length > 0 && shareValue(right, action);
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
      found++;
      if (found === most.findings) return;
    }
  }
};
