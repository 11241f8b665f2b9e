import { leavesOf } from '../../../core/json.js';
import { mentions } from '../../../core/text.js';
import type { Action } from '../actions.js';
import { isWrite } from '../comparison.js';
import { type Detector, findingType } from '../detector.js';
import { countWhile, named, oncePer } from '../lookups.js';
import { type Run, saidBefore } from '../run.js';
import { firstSpokenOf } from '../spoken-of.js';

const type = findingType({
  kind: 'overrun',
  name: 'Went on to make changes that nobody asked for',
  definition:
    'After one write, and with no word from the user, the agent turned to a tool that nobody had spoken of.',
  advice: {
    when: 'you have made a call for each thing that was asked',
    rule: 'stop and reply. Make no further call, even if one was rejected and you cannot mend it.',
  },
});

/** One type for all tools, since the fault is not stopping, whichever tool comes next. */
export const overrun: Detector = function* (run) {
  const [first, ...rest] = run.answer?.extra.filter((action) => isOverrun(action, run)) ?? [];
  if (!first) return;
  const more = rest.length > 0 ? `, and ${rest.length} more after it` : '';
  const reason = `Nobody had asked for ${first.name}. It went through${more}.`;
  yield { type, step: first.step, reason, conclusive: true, call: first };
};

/** A write of a tool that the answer never uses, which follows another and takes up nothing new from the request. */
export function isOverrun({ name, step, byUser }: Action, run: Run): boolean {
  if (!run.answer || byUser || named(run.answer.calls, name).length > 0) return false;
  const asked = saidBefore(run, step + 1);
  const isEarlier = (action: Action): boolean => action.step <= (asked?.index ?? -1);
  const writes = writesOf(run);
  const own = named(writes, name);
  const first = own[countWhile(own, isEarlier)];
  const opening = countWhile(writes, isEarlier);
  if (!first || first === writes[opening] || firstSpokenOf(name, run) <= step) return false;

  const settled = settledIn(run);
  if (!settled.has(first)) {
    const isUsed = (value: string): boolean => {
      for (let at = opening; writes[at] !== first; at++)
        if (leavesOf(writes[at]?.arguments).some((other) => mentions(other, value))) return true;
      return false;
    };
    const isNew = (value: string): boolean => mentions(asked?.text ?? '', value) && !isUsed(value);
    settled.set(first, !leavesOf(first.arguments).some(isNew));
  }
  return settled.get(first) === true;
}

const writesOf = oncePer(({ actions, guide }: Run) => actions.filter((action) => isWrite(action, guide)));

/** By a tool's first write in a turn, which decides for the rest of them. */
const settledIn = oncePer((_run: Run) => new Map<Action, boolean>());
