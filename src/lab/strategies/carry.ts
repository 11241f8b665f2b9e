import type { Context } from '../../core/roles.js';
import type { Reflection, Trial } from '../../core/trial.js';
import type { Carry } from '../../core/trial-loop.js';
import { clip } from '../../platform/models/fit.js';
import { transcript } from '../../platform/models/transcript.js';

/** Samples afresh, since a greedy model that is told nothing new would only repeat itself. */
export const carryNothing: Carry = (trials, { temperature }) =>
  trials.length === 0 ? {} : { temperature: temperature || 0.7 };

/** Tells the actor nothing, and raises the temperature from 0 to 0.5 (Kapoor et al., 2024). */
export function carryWarmth(maxTrials: number): Carry {
  return (trials) => (trials.length === 0 ? {} : { temperature: (0.5 * trials.length) / (maxTrials - 1) });
}

export const carryLastAttempt: Carry = (trials) => {
  const last = trials.at(-1);
  return last ? { advice: `Your last attempt at this task failed:\n${failureText(last, 1600)}` } : {};
};

/** The newest `memory` reflections, counting those from before this call. */
export function carryReflections(memory: number): Carry {
  return (trials, context) => {
    const notes = reflectionsSoFar(trials, context, memory).map(({ text }) => `- ${text}`);
    return notes.length > 0
      ? { advice: `You failed this task before. Follow your notes:\n${notes.join('\n')}` }
      : {};
  };
}

export function carryAll(...carries: readonly Carry[]): Carry {
  return (trials, context) => {
    const parts = carries.map((carry) => carry(trials, context));
    return Object.assign({}, ...parts, { advice: parts.flatMap(({ advice }) => advice ?? []).join('\n\n') });
  };
}

export function reflectionsSoFar(trials: readonly Trial[], context: Context, memory: number): Reflection[] {
  const all = [...context.reflections, ...trials.flatMap(({ reflection }) => reflection ?? [])];
  const distinct = all.filter(({ text }, at) => all.findLastIndex((other) => other.text === text) === at);
  return distinct.slice(Math.max(0, distinct.length - memory));
}

/** What the agent did, and what the judge said. The system prompt and the task are left to the caller. */
export function failureText({ trajectory, verdict }: Trial, tokens: number): string {
  const start = trajectory.steps.findIndex(({ role }) => role === 'assistant');
  const steps = transcript(trajectory.steps.slice(Math.max(0, start)), { tokens: Math.floor(tokens * 0.7) });
  const ending = endings[trajectory.ending ?? 'finished'];
  const feedback = clip(verdict.feedback ?? '', Math.floor(tokens * 0.3));
  return `${steps}\n${['Result: failed.', ending, feedback].filter(Boolean).join(' ')}`;
}

const endings = {
  finished: '',
  crashed: '',
  refused: 'The model refused.',
  stuck: 'It kept repeating one action.',
  'step-limit': 'It ran out of steps.',
  'cut-off': 'The reply was too long, and was cut off.',
};
