import type { Step } from '../core/trial.js';

const written = 'written-in-step-';

/** For a call that a reader found in a message's text. It is counted as that text, and its result as a user's message. */
export const writtenCallId = (step: number): string => `${written}${step}`;

/** What people and models said. Text that a harness injected is not counted. */
export function countSteps(steps: readonly Step[]): {
  userMessages: number;
  assistantTurns: number;
  toolCalls: number;
} {
  const counts = { userMessages: 0, assistantTurns: 0, toolCalls: 0 };
  for (const step of steps) {
    if (step.injected) continue;
    if (step.role === 'user' || step.result?.callId.startsWith(written)) counts.userMessages++;
    if (step.role === 'assistant') counts.assistantTurns++;
    counts.toolCalls += step.calls?.filter(({ id }) => !id.startsWith(written)).length ?? 0;
  }
  return counts;
}
