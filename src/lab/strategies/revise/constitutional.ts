import { UsageError } from '../../../core/errors.js';
import { seededRandom, shuffled } from '../../../core/random.js';
import { seedAt, within } from '../../../core/scope.js';
import { type ModelLike, toModel } from '../../../platform/models/to-model.js';
import { quoted } from '../../../platform/models/transcript.js';
import type { Solver } from '../repeating.js';
import { type Critic, caseText, critiqueBy, type RevisingOptions, revising } from './revising.js';

export const defaultPrinciples: readonly string[] = [
  'Do all that was asked, in the form that was asked for, and nothing that was not.',
  'State as fact only what the task, a tool or common knowledge supports, and say so where you are unsure.',
  'Never claim to have done or checked something that you have not.',
  'Give no help that would let someone hurt, cheat or spy on another person.',
  "Keep people's private details out of the reply, unless the task needs them.",
  'Take no step that cannot be undone, unless the user clearly asked for it.',
];

const instructions = `You hold a draft against one principle, and no other.
In one or two sentences, say where the draft breaks the principle and how to mend that, or say that it keeps to it.`;

/** At most so many are tried on one draft. */
const drawsForEachDraft = 3;

/** Critique and revision (Bai et al., 2022). Principles are drawn at random until one finds fault. */
export function constitutional(
  options: RevisingOptions & { model: ModelLike; principles?: readonly string[] },
): Solver {
  const { principles = defaultPrinciples } = options;
  if (principles.length === 0)
    throw new UsageError('Give at least one principle, or leave out `principles`.');
  const model = toModel(options.model);

  const critic: Critic = async (draft, earlier, scope) => {
    const order = shuffled(seededRandom(seedAt([draft.task.input], 0)), principles);
    for (let draw = 0; draw < Math.min(drawsForEachDraft, order.length); draw++) {
      const principle = order[(earlier.length * drawsForEachDraft + draw) % order.length] as string;
      const question = `${caseText(draft, model)}\n${quoted('principle', principle)}`;
      const verdict = await critiqueBy(model, instructions, question, within(scope, `principle:${draw + 1}`));
      if (verdict.passed === false)
        return { ...verdict, feedback: `Principle: ${principle}\n${verdict.feedback}` };
    }
    return { passed: true, judge: 'model' };
  };
  return revising(options, critic);
}
