import { type ModelLike, toModel } from '../../../platform/models/to-model.js';
import type { Solver } from '../repeating.js';
import { carryDrafts, reviewText } from './drafts.js';
import { type Critic, caseText, critiqueBy, type RevisingOptions, revising, shareOf } from './revising.js';

const instructions = `You give feedback on your own latest draft, in two or three sentences.
Point to the exact place where it is wrong or falls short of the task, and say what to do there. Do not write the new draft.`;

/** Self-Refine (Madaan et al., 2023): the model criticises its draft, and revises with all earlier drafts and feedback in view. */
export function selfRefine(options: RevisingOptions & { model: ModelLike }): Solver {
  const model = toModel(options.model);
  const critic: Critic = (draft, earlier, scope) => {
    const history = earlier.map((trial) => reviewText(trial, shareOf(model) / earlier.length));
    const before = history.length > 0 ? `Earlier drafts:\n${history.join('\n')}\nThe latest:\n` : '';
    return critiqueBy(model, instructions, before + caseText(draft, model), scope);
  };
  return revising(options, critic, carryDrafts(Infinity));
}
