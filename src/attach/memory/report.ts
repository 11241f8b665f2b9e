import { isObject, type Json } from '../../core/json.js';
import type { Judge, Reference, Verdict } from '../../core/trial.js';

export interface Report extends Pick<Verdict, 'passed' | 'score' | 'feedback'> {
  /** Who says so. The default is `tool`: your own code. A `person` overrules every other. */
  judge?: Judge;
  /** What would have been right, such as the calls that a person made to correct it. Only `learn` reads it. */
  reference?: Reference;
}

const judges: readonly Judge[] = ['oracle', 'tool', 'model', 'person'];

// A host in JavaScript can pass anything, and must not be thrown at.

export function verdictIn(report: Report | undefined, warn: (message: string) => void): Verdict | undefined {
  const { passed, judge = 'tool', score, feedback } = report ?? {};
  if (typeof passed !== 'boolean' && passed !== null) {
    warn('An outcome must be an object whose `passed` is true, false or null. This one was not stored.');
    return undefined;
  }
  const isKnown = judges.includes(judge);
  if (!isKnown)
    warn(
      `An outcome's \`judge\` must be one of ${judges.join(', ')}. This outcome was stored with the judge "tool".`,
    );
  return {
    passed,
    judge: isKnown ? judge : 'tool',
    score: Number.isFinite(score) ? score : undefined,
    feedback: feedback == null ? undefined : `${feedback}`,
  };
}

export function referenceIn({ reference }: Report, warn: (message: string) => void): Reference | undefined {
  if (reference == null) return undefined;
  try {
    const { calls: given, output, mentions }: Reference = JSON.parse(JSON.stringify(reference));
    // OpenAI's API gives a call's arguments as JSON text.
    const calls = given?.map((call) =>
      typeof call.arguments === 'string' ? { ...call, arguments: JSON.parse(call.arguments) } : call,
    );
    const isWhole =
      (calls ?? output ?? mentions) !== undefined &&
      (calls ?? []).every((call) => typeof call.name === 'string' && isObject(call.arguments as Json)) &&
      [output ?? ''].concat(mentions?.map((text) => text) ?? []).every((text) => typeof text === 'string');
    if (isWhole) return { calls, output, mentions };
  } catch {}
  warn(
    'A reference must have the form { calls: [{ name, arguments }], output, mentions }. The outcome was stored without it.',
  );
  return undefined;
}
