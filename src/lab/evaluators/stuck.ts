import { canonical } from '../../core/json.js';
import { callText, type ToolCall } from '../../core/message.js';
import type { Evaluator } from '../../core/roles.js';
import type { Step } from '../../core/trial.js';

export interface StuckLimits {
  /** How often in a row one call may get the same result. */
  maxRepeats: number;
  maxActions: number;
}

/** As in the Reflexion paper. */
export const stuckLimits: StuckLimits = { maxRepeats: 3, maxActions: 30 };

/** Fails a trajectory that went round in circles. It cannot tell that one succeeded, so it passes none. */
export function stuck(limits: Partial<StuckLimits> = {}): Evaluator {
  const { maxRepeats = stuckLimits.maxRepeats, maxActions = stuckLimits.maxActions } = limits;
  return async ({ steps }) => {
    const call = repeatedCall(steps, maxRepeats);
    const actions = steps.flatMap(({ calls }) => calls ?? []).length;
    if (!call && actions <= maxActions) return { passed: null, judge: 'tool' };
    const feedback = call
      ? `${callText(call)} got the same result more than ${maxRepeats} times in a row.`
      : `The attempt took more than ${maxActions} actions.`;
    return { passed: false, judge: 'tool', feedback };
  };
}

/** The first call that got the same result more than `maxRepeats` times in a row, with no word from the user between. */
export function repeatedCall(steps: readonly Step[], maxRepeats: number): ToolCall | undefined {
  const calls = new Map<string, ToolCall>();
  let streak = { action: '', length: 0 };
  for (const step of steps) {
    for (const call of step.calls ?? []) calls.set(call.id, call);
    if (step.role === 'user' && !step.injected) streak = { action: '', length: 0 };
    const call = step.result && calls.get(step.result.callId);
    if (!call) continue;
    const action = canonical([call.name, call.arguments, step.text]);
    streak = { action, length: action === streak.action ? streak.length + 1 : 1 };
    if (streak.length > maxRepeats) return call;
  }
  return undefined;
}
