import type { JsonObject } from '../../core/json.js';
import type { Step } from '../../core/trial.js';
import { textOf } from '../values.js';
import { callOf } from './calls.js';
import { contentOf, resultOf } from './content.js';
import { resultStep } from './message.js';

const itemType = /^(?:reasoning|\w+_call|\w+_call_(?:output|result)|tool_search_output|program(?:_output)?)$/;

/** An item of OpenAI's Responses API that is not a message: reasoning, a call or a result. */
export function isItem(value: JsonObject): boolean {
  return value.role === undefined && typeof value.type === 'string' && itemType.test(value.type);
}

export function itemSteps(item: JsonObject, index: number): Step[] {
  const type = textOf(item.type);
  if (type === 'reasoning') {
    const { text, reasoning } = contentOf([item.summary ?? [], item.content ?? []].flat());
    return [
      { index, role: 'assistant', text: '', ...((reasoning || text) && { reasoning: reasoning || text }) },
    ];
  }
  // The Agents SDK for JavaScript spells the id `callId`.
  const named = { ...item, call_id: item.call_id ?? item.callId };
  if (/_(?:output|result)$/.test(type)) return [resultStep(resultOf(named), index)];

  // A built-in tool has no name but its type, and the provider may have run it already.
  const { code, operation, queries } = item;
  const search = queries ? { queries } : undefined;
  const input = item.input ?? operation ?? (code ? { code } : search);
  const call = callOf({ name: type.replace(/_call$/, ''), ...named, input });
  // A call that the client runs has a result of its own, under its `call_id`.
  const failed = item.status === 'failed' && named.call_id == null;
  const output =
    item.output ?? item.outputs ?? item.results ?? item.error ?? (failed ? 'Failed.' : undefined);
  const result = output == null ? [] : [resultOf({ call_id: call.id, output, error: item.error || failed })];
  return [
    { index, role: 'assistant', text: '', calls: [call] },
    ...result.map((each) => resultStep(each, index)),
  ];
}
