import { withoutAdvice } from '../../../core/advice.js';
import { type Recipe, said } from '../recipe.js';

/** The supervised stage of Constitutional AI (Bai et al., 2022): the task in, and the last revision out. */
export const constitutional: Recipe = {
  name: 'constitutional',
  summary:
    "Supervised, for the agent's own model: a task in, and the revision that the principles led to out.",
  remedy: 'Gather revisions with `unrepeat run TASKS --method constitutional`.',
  learningRate: 1e-3,
  exportOnly: true,

  async leads(trials) {
    const drafts = trials.filter(({ trajectory }) => trajectory.tags?.includes('method:constitutional'));
    const [last] = drafts.toSorted((a, b) => (b.source.trial ?? 0) - (a.source.trial ?? 0));
    if (!last) return [];
    const { steps, ending = 'finished' } = last.trajectory;
    if (last.source.trial === 1) return ['that needed no revision'];
    if (ending !== 'finished' || steps.filter(({ role }) => role === 'assistant').length !== 1)
      return ['whose revision is not one whole reply'];
    const prompt = steps.slice(0, -1).map(({ role, text }) => ({ role, text: withoutAdvice(text) }));
    return [{ failure: last, prompt, better: { text: steps.at(-1)?.text ?? '' } }];
  },

  rows: ({ prompt, better }) => [{ prompt, completion: [said(better)] }],
};
