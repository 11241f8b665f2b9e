import { best } from '../src/core/lists.js';
import type { Trace } from '../src/core/trial.js';
import { actionsOf } from '../src/learn/examine/actions.js';
import { soundsLikeWrite } from '../src/learn/examine/tool-guide.js';

export interface Blamed {
  step?: number;
  speaker?: string;
}

export interface Labelled {
  trace: Trace;
  label: Blamed;
}

const commonest = <T>(items: readonly T[]): T | undefined =>
  best(items, (item) => items.filter((other) => other === item).length);

/** The agents' turns, without those of a person or a terminal. */
const speakersIn = ({ trajectory }: Trace): string[] =>
  trajectory.steps.filter(({ role }) => role === 'assistant').map(({ speaker, role }) => speaker ?? role);

/** Guesses that take no diagnosis. The two constants are chosen with the labels in view, which flatters them. */
export function trivialRules(runs: readonly Labelled[]): Record<string, Blamed[]> {
  const step = commonest(runs.map(({ label }) => label.step));
  const speaker = commonest(runs.map(({ label }) => label.speaker));
  const each = (guess: (trace: Trace) => Blamed): Blamed[] => runs.map(({ trace }) => guess(trace));
  return {
    [`best constant: ${step}, ${speaker}`]: each(() => ({ step, speaker })),
    first: each((trace) => ({ step: 0, speaker: speakersIn(trace)[0] })),
    last: each((trace) => ({
      step: trace.trajectory.steps.at(-1)?.index,
      speaker: speakersIn(trace).at(-1),
    })),
    'most frequent speaker': each((trace) => ({ speaker: commonest(speakersIn(trace)) })),
    'first write': each(({ trajectory }) => ({
      step: actionsOf(trajectory.steps).find(({ name }) => soundsLikeWrite(name))?.step,
    })),
  };
}
