import { accepted } from '../actions.js';
import { type Detector, findingType } from '../detector.js';
import { named } from '../lookups.js';
import { lastStep, sourceOf } from '../run.js';
import { displacedBy, replacementFor } from './unwanted-write.js';
import { partingYes } from './user-left.js';

/** A needed write that was never tried, unless another call took its place and is charged instead. */
export const omittedWrite: Detector = function* (run) {
  const { answer, actions, steps } = run;
  if (!answer?.missing.length || partingYes(run)) return;
  const replaced = new Set([
    ...answer.extra.map((action) => replacementFor(action, run)?.name),
    ...actions.map((action) => displacedBy(action, run)?.name),
  ]);
  const step = lastStep(run);
  const last = actions.at(-1);
  const handedOver = last?.step === step && accepted(last) && steps.at(-1)?.role === 'tool';
  const ended =
    run.ending && run.ending !== 'finished' ? 'Was stopped' : handedOver ? `Ended in ${last.name}` : 'Ended';
  for (const right of answer.missing) {
    if (replaced.has(right.name)) continue;
    const lack = named(actions, right.name).length > 0 ? 'one more call of' : 'the call of';
    const byUser = named(run.guide, right.name)[0]?.byUser;
    yield {
      type: findingType({
        kind: 'omitted-write',
        tool: right.name,
        name: byUser ? `Never got the user to do ${right.name}` : `${right.name} was needed and left out`,
        definition: `The run ended without a call of ${right.name} that the task needed.`,
      }),
      step,
      reason: `${ended} without ${lack} ${right.name} that ${sourceOf(answer)} makes.`,
      conclusive: true,
      right,
    };
  }
};
