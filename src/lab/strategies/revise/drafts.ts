import { isAdvised } from '../../../core/advice.js';
import type { Message } from '../../../core/message.js';
import type { Context } from '../../../core/roles.js';
import type { Step, Trajectory, Trial } from '../../../core/trial.js';
import type { Carry } from '../../../core/trial-loop.js';
import { clip } from '../../../platform/models/fit.js';
import { quoted, transcript } from '../../../platform/models/transcript.js';

const ownSteps = ({ steps }: Trajectory): readonly Step[] =>
  steps.slice(
    Math.max(
      0,
      steps.findIndex(({ role }) => role === 'assistant'),
    ),
  );

function onlyReply(trajectory: Trajectory): string | undefined {
  const [first, ...rest] = ownSteps(trajectory);
  return rest.length === 0 && !first?.calls ? first?.text : undefined;
}

/** What the agent said and did, without its instructions and the task. */
export function draftText(trajectory: Trajectory, tokens: number): string {
  const reply = onlyReply(trajectory);
  return reply === undefined ? transcript(ownSteps(trajectory), { tokens }) : clip(reply, tokens);
}

interface Review {
  draft: string;
  feedback: string;
}

const reviewOf = ({ trajectory, verdict }: Trial, tokens: number): Review => ({
  draft: draftText(trajectory, tokens * 0.6),
  feedback: clip(verdict.feedback ?? '', tokens * 0.4),
});

export function reviewText(trial: Trial, tokens: number): string {
  const { draft, feedback } = reviewOf(trial, tokens);
  return `${quoted('draft', draft)}\n${quoted('feedback', feedback)}`;
}

const again = 'again in full, in the form that it asks for, and mend what was wrong.';

/**
 * The latest drafts, each with its feedback, as advice. A small model copies such advice and revises nothing,
 * so where each draft is one reply, our actors send the same words as earlier turns instead.
 */
export function carryDrafts(most: number): Carry {
  return (trials) => {
    const shown = trials.slice(-most);
    if (shown.length === 0) return {};
    const reviews = shown.map((trial) => reviewOf(trial, 4000 / shown.length));
    const advice = [
      ...reviews.map(
        ({ draft, feedback }) => `You tried this task, and gave: ${draft}\nThe feedback was: ${feedback}`,
      ),
      `Now do the task below ${again}`,
    ].join('\n');
    const task = trials[0]?.trajectory.steps.find(({ role }) => role === 'user')?.text;
    const isPlain = shown.every(({ trajectory }) => onlyReply(trajectory) !== undefined);
    return { advice, retell: isPlain && task !== undefined ? asTurns(task, reviews) : undefined };
  };
}

function asTurns(task: string, reviews: readonly Review[]): Context['retell'] {
  const turns: Message[] = [
    { role: 'user', text: task },
    ...reviews.flatMap(({ draft, feedback }): Message[] => [
      { role: 'assistant', text: draft },
      { role: 'user', text: `Feedback on that:\n${feedback}\n\nNow do the task ${again}` },
    ]),
  ];
  return (messages) => {
    const at = messages.findIndex(({ role }) => role === 'user');
    return isAdvised(messages[at]?.text ?? '') ? messages.toSpliced(at, 1, ...turns) : messages;
  };
}
