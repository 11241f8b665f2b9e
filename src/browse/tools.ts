import { isObject, type Json } from '../core/json.js';
import type { Store } from '../core/store.js';
import { clipped } from '../core/text.js';
import type { Trajectory } from '../core/trial.js';
import type { EarlierCall } from '../learn/checks/earlier-call.js';
import { History } from '../learn/checks/history.js';
import { sampleOf } from './sample.js';

/** One of the agent's tools, as a check reads its calls. */
export interface UsedTool {
  name: string;
  /** In the runs that were read. */
  calls: number;
  /** From a call that the tool accepted, where there is one. The texts are JSON, cut short. */
  example: { args: string; result: string };
  /** Those of that call which are plain values. */
  arguments: { name: string; type: 'string' | 'number' }[];
}

const most = { tools: 200, characters: 1500, arguments: 12 };

/** The most often called come first. Of a large store it reads a sample. */
export async function usedTools(store: Store): Promise<UsedTool[]> {
  const seen = new Map<string, { calls: number; call: EarlierCall }>();
  for await (const { trajectory } of sampleOf(store).store.traces.read()) {
    for (const call of callsIn(trajectory)) {
      const tool = seen.get(call.name) ?? { calls: 0, call };
      seen.set(call.name, { calls: tool.calls + 1, call: tool.call.failed ? call : tool.call });
    }
  }
  const textOf = (value: Json): string => clipped(JSON.stringify(value), most.characters);
  return [...seen]
    .sort(([, a], [, b]) => b.calls - a.calls)
    .slice(0, most.tools)
    .map(([name, { calls, call }]) => ({
      name,
      calls,
      example: { args: textOf(call.args), result: textOf(call.result) },
      arguments: plainArguments(call.args).slice(0, most.arguments),
    }));
}

function callsIn({ steps }: Trajectory): EarlierCall[] {
  const history = new History();
  for (const step of steps) history.add(step);
  return history.calls;
}

function plainArguments(args: Json): UsedTool['arguments'] {
  return Object.entries(isObject(args) ? args : {}).flatMap(([name, value]) => {
    const type = typeof value;
    return type === 'string' || type === 'number' ? { name, type } : [];
  });
}
