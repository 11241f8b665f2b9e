import type { Json } from '../../core/json.js';
import type { ToolCall } from '../../core/message.js';
import type { Step } from '../../core/trial.js';
import { type EarlierCall, History } from './history.js';
import type { Budget } from './language/budget.js';

/** All that a check can read. One serves every check of a call. */
export interface Facts {
  /** Absent where the agent is ending its turn. */
  tool?: string;
  args?: Json;
  reply?: string;
  /** Milliseconds since 1970. Absent where it is not known. */
  now?: number;
  calls: readonly EarlierCall[];
  messages: readonly string[];
  hasSeen(value: string | number, budget: Budget): boolean;
}

export type CheckedCall = Pick<ToolCall, 'name' | 'arguments'> & { id?: string };

/**
 * The facts for a call, or for the text that the agent ends its turn on. `steps` are those before it. They may end
 * with the step that makes the call: the calls before it in that step then count as earlier ones, with no result.
 * The steps are read only if a check asks for them.
 */
export function factsAt(
  steps: readonly Step[],
  subject: CheckedCall | string,
  now?: Date | number | string,
): Facts {
  let history: History | undefined;
  return factsFrom(() => (history ??= historyBefore(steps, subject)), subject, now);
}

function historyBefore(steps: readonly Step[], subject: CheckedCall | string): History {
  const history = new History();
  const last = steps.at(-1);
  const place = typeof subject === 'string' ? -1 : placeAmong(last?.calls ?? [], subject);
  for (const step of steps)
    history.add(step === last && place >= 0 ? { ...step, calls: step.calls?.slice(0, place) } : step);
  return history;
}

function placeAmong(calls: readonly ToolCall[], call: CheckedCall): number {
  const place = calls.indexOf(call as ToolCall);
  return place >= 0 ? place : calls.findIndex(({ id }) => id === call.id);
}

export function factsFrom(
  history: () => History,
  subject: CheckedCall | string,
  now?: Date | number | string,
): Facts {
  const time = new Date(now ?? Number.NaN).getTime();
  const isReply = typeof subject === 'string';
  return {
    tool: isReply ? undefined : subject.name,
    args: isReply ? undefined : subject.arguments,
    reply: isReply ? subject : undefined,
    now: Number.isNaN(time) ? undefined : time,
    get calls() {
      return history().calls;
    },
    get messages() {
      return history().messages;
    },
    hasSeen: (value, budget) => history().hasSeen(value, budget),
  };
}
