import { withoutAdvice } from '../../core/advice.js';
import { callText } from '../../core/message.js';
import type { Scope } from '../../core/scope.js';
import { clipped } from '../../core/text.js';
import type { Step } from '../../core/trial.js';
import { actionsOf, isSame } from '../../learn/examine/actions.js';
import { errorIn } from '../../learn/examine/error-in.js';

/** Says when to reflect. One serves many conversations. */
export interface Trigger {
  name: string;
  /** Asked before each of the agent's steps but its first. Gives what it saw since the last, or nothing. */
  sign(steps: readonly Step[], scope: Scope): string | undefined | Promise<string | undefined>;
  /** Told when the agent has spoken to the user, who has yet to answer. */
  anticipate?(steps: readonly Step[], scope: Scope): Promise<unknown>;
}

/** The agent's last step, and what has come since. */
export function latest(steps: readonly Step[]): {
  at: number;
  reply?: Step;
  results: Step[];
  answer: string;
} {
  const at = steps.findLastIndex(({ role }) => role === 'assistant');
  const since = steps.slice(at + 1);
  const said = since.filter(({ role, injected }) => role === 'user' && !injected);
  return {
    at,
    reply: steps[at],
    results: since.filter(({ role }) => role === 'tool'),
    answer: said.map(({ text }) => withoutAdvice(text)).join('\n'),
  };
}

export const quote = (text: string): string => `"${clipped(text, 300)}"`;

const toolError: Trigger = {
  name: 'tool-error',
  sign(steps) {
    for (const { text, result } of latest(steps).results) {
      const error = errorIn(text, result?.error);
      if (error !== undefined) return `${result?.name || 'A tool'} failed: ${quote(error)}`;
    }
  },
};

/** The second time, since the third is what it is there to prevent. */
const loop: Trigger = {
  name: 'loop',
  sign(steps) {
    const { at, reply } = latest(steps);
    if (!reply?.calls?.length) {
      const before = steps.slice(0, at).findLast(({ role, calls }) => role === 'assistant' && !calls?.length);
      const isAgain = reply && reply.text.length > 40 && before?.text === reply.text;
      return isAgain ? 'The agent said the same thing twice in a row.' : undefined;
    }
    const actions = actionsOf(steps);
    const earlier = actions.filter(({ step }) => step !== reply.index);
    const again = actions
      .filter(({ step }) => step === reply.index)
      .find((action) => earlier.some((other) => other.result === action.result && isSame(other, action)));
    return again && `${clipped(callText(again), 300)} was called again, with the same result.`;
  },
};

const objections = [
  /\b(?:that|this|it)(?:'s| is| was| seems| looks)(?: still)? (?:wrong|incorrect|a mistake|not (?:right|correct|what))/,
  /\b(?:that|this|it) (?:isn't|wasn't|(?:doesn't|does not) (?:seem|look|sound)) (?:right|correct|what)/,
  /\bnot what I (?:asked|wanted|said|meant|requested)/,
  /\bI (?:already (?:said|told|gave|provided|mentioned)|(?:did not|didn't|never) (?:ask|say|mean|request)|meant|asked (?:you )?(?:for|to))\b/,
  /\byou(?:'ve| have)? (?:misunderstood|misread|made (?:a mistake|an error)|forgot|(?:\w+ )the wrong|still (?:have not|haven't)|did not|didn't)\b/,
  /\b(?:there(?:'s| is| was| has been| (?:seems to|appears to|must|might|may) (?:be|have been))) (?:an?|some) (?:mistake|error|misunderstanding|mix-up|confusion)\b/,
];
const objection = new RegExp(objections.map(({ source }) => source).join('|'), 'i');
const doubt =
  /\bI(?:'m| am) (?:not (?:\w+ )?(?:sure|certain)|unsure|uncertain|confused)|\bI (?:do not|don't) know\b|\bI(?: cannot| can't|'m unable to| am unable to| could not| couldn't) (?:tell|determine|verify|confirm|find|locate)\b|\b(?:it is|it's) (?:unclear|not clear)\b|\bmy best guess\b/i;

/** Only so much of a message is searched. */
const plain = (text: string): string => text.slice(0, 4000).replaceAll('’', "'");

export const isCorrection = (text: string): boolean => objection.test(plain(text));

const correction: Trigger = {
  name: 'correction',
  sign(steps) {
    const { answer } = latest(steps);
    return isCorrection(answer) ? `The user objected: ${quote(answer)}` : undefined;
  },
};

const unsure: Trigger = {
  name: 'unsure',
  sign(steps) {
    const { text = '' } = latest(steps).reply ?? {};
    return doubt.test(plain(text)) ? `The agent was unsure: ${quote(text)}` : undefined;
  },
};

/** A turn is one answer of the user. */
export const every = (turns: number): Trigger => ({
  name: `every:${turns}`,
  sign(steps) {
    const first = steps.findIndex(({ role }) => role === 'assistant');
    const { length } = steps.slice(first).filter(({ role, injected }) => role === 'user' && !injected);
    const isDue = latest(steps).answer !== '' && length % turns === 0;
    return isDue ? 'Nothing in particular: this is a regular look at how things are going.' : undefined;
  },
});

/** They cost no call until they fire. Those that go by words know only English. */
export const cheapTriggers: readonly Trigger[] = [loop, toolError, correction, unsure];
