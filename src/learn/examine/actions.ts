import { canonical, isObject, type Json, type JsonObject } from '../../core/json.js';
import type { ToolCall } from '../../core/message.js';
import type { Step } from '../../core/trial.js';
import { own } from './differences.js';
import { errorIn } from './error-in.js';
import { countWhile, groupedBy, oncePer } from './lookups.js';
import { WaitingCalls } from './waiting-calls.js';

export type Call = Pick<ToolCall, 'name' | 'arguments'>;

/** A call with what came of it. */
export interface Action extends Call {
  /** The `index` of the step that made it. */
  step: number;
  result?: string;
  /** The tool's words, where it rejected the call. */
  error?: string;
  /** The user made it, with a tool of their own. */
  byUser?: boolean;
}

export const argumentsOf = (call: Call): JsonObject => (isObject(call.arguments) ? call.arguments : {});

export const argumentOf = (call: Call, name: string): Json | undefined => own(argumentsOf(call), name);

/** Equal for calls of one tool with the same arguments. */
export const callKey = oncePer((call: Call): string => canonical([call.name, call.arguments]));

export const isSame = (a: Call, b: Call): boolean => a.name === b.name && callKey(a) === callKey(b);

export const accepted = (action: Action): boolean => action.error === undefined;

/** The places of each tool's accepted calls. */
export const acceptedPlaces = oncePer((actions: readonly Action[]) =>
  groupedBy(
    [...actions.keys()].filter((at) => accepted(actions[at] as Action)),
    (at) => actions[at]?.name,
  ),
);

/** The next call of the same tool that went through, after the action at this place. */
export function acceptedAfter(actions: readonly Action[], at: number): Action | undefined {
  const places = acceptedPlaces(actions).get(actions[at]?.name) ?? [];
  return actions[places[countWhile(places, (place) => place <= at)] ?? -1];
}

export function actionsOf(steps: readonly Step[]): Action[] {
  const actions: Action[] = [];
  const waiting = new WaitingCalls<Action>();
  for (const { index, calls = [], result, role, text } of steps) {
    for (const { id } of calls) waiting.abandon(id);
    for (const call of calls) {
      const action = { step: index, name: call.name, arguments: call.arguments, byUser: role === 'user' };
      actions.push(action);
      waiting.add(call.id, action);
    }
    const answered = role === 'tool' && waiting.take(result);
    if (!answered) continue;
    answered.result = text;
    answered.error = errorIn(text, result?.error);
  }
  return actions;
}
