import { UsageError } from '../../../core/errors.js';
import type { Reflector } from '../../../core/roles.js';
import { within } from '../../../core/scope.js';
import { clip } from '../../../platform/models/fit.js';
import { type ModelLike, toModel } from '../../../platform/models/to-model.js';
import { quoted } from '../../../platform/models/transcript.js';
import type { Solver } from '../repeating.js';
import { type Critic, caseText, critiqueBy, noOpinion, type RevisingOptions, revising } from './revising.js';

export interface Panellist {
  model: ModelLike;
  /** What this one looks at. By default, each takes the next of a few. */
  focus?: string;
}

const focuses = [
  'whether each step is right, and the answer follows from them',
  'whether it does all that the task asks, under each of its conditions',
  'what it takes for granted, and what could go wrong',
];

/** Each reads the draft alone, so that none is swayed by another. One objection is enough. */
function panel(critics: readonly Panellist[], outcome = ''): Critic {
  if (critics.length === 0) throw new UsageError('A panel needs at least one critic.');
  const seats = critics.map(({ model, focus }, at) => ({
    model: toModel(model),
    focus: focus ?? focuses[at % focuses.length],
  }));
  return async (draft, _earlier, scope) => {
    const verdicts = await Promise.all(
      seats.map(({ model, focus }, at) => {
        const instructions = `You review another agent's draft. Look only at ${focus}. In one or two sentences, say what is wrong and how to mend it.`;
        return critiqueBy(
          model,
          instructions,
          caseText(draft, model) + outcome,
          within(scope, `critic:${at + 1}`),
        );
      }),
    );
    const objections = verdicts.flatMap(({ passed, feedback }, at) =>
      passed === false ? `Critic ${at + 1}: ${feedback}` : [],
    );
    if (objections.length > 0) return { passed: false, judge: 'model', feedback: objections.join('\n') };
    return verdicts.some(({ passed }) => passed) ? { passed: true, judge: 'model' } : noOpinion;
  };
}

/** A generator, and critics on models of their own. It stops when they all approve. */
export const multiAgent = (options: RevisingOptions & { critics: readonly Panellist[] }): Solver =>
  revising(options, panel(options.critics));

/** The same panel as Reflexion's reflector. It is told that the attempt failed, and what the check said. */
export function panelReflector(critics: readonly Panellist[]): Reflector {
  panel(critics);
  return async (trials, context) => {
    const last = trials.at(-1);
    if (!last) return undefined;
    const outcome = `\n${quoted('result', `It failed. ${clip(last.verdict.feedback ?? '', 400)}`)}`;
    const { feedback } = await panel(critics, outcome)(last.trajectory, [], context);
    return feedback ? { text: feedback } : undefined;
  };
}
