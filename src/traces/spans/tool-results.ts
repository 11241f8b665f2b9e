import { appendTo } from '../../core/lists.js';
import type { ToolCall } from '../../core/message.js';
import type { Step } from '../../core/trial.js';
import { linked } from '../messages/calls.js';
import { resultOf } from '../messages/content.js';
import { plainMessage, resultStep } from '../messages/message.js';
import { isoOf, objectOf, unwrapped } from '../values.js';
import type { Operation } from './operation.js';

/**
 * Adds what only the tools' own spans know: that a call failed, and the result of one that no later
 * prompt repeats. Where a prompt does repeat it, that text stays, because it is what the model saw.
 */
export function withToolResults(steps: Step[], tools: readonly Operation[]): Step[] {
  const takeRun = runFinder(tools);
  const all: Step[] = [];
  let open = new Map<string, Operation>();
  const close = (): void => {
    for (const [callId, run] of open)
      if (run.output != null || run.error !== undefined) all.push(toolStep(run, callId));
    open = new Map();
  };
  for (const step of linked(steps)) {
    if (step.role !== 'tool') close();
    for (const call of step.calls ?? []) {
      const run = takeRun(call);
      if (run) open.set(call.id, run);
    }
    const run = step.result && open.get(step.result.callId);
    if (step.result && run) {
      open.delete(step.result.callId);
      step.at ??= isoOf(run.start);
      if (run.error !== undefined) step.result.error = true;
    }
    all.push(step);
  }
  close();
  return all;
}

/** Finds the run with a call's id, or else the next one of its tool. */
function runFinder(tools: readonly Operation[]): (call: ToolCall) => Operation | undefined {
  const queues = new Map<string, Operation[]>();
  for (const run of tools.toReversed()) {
    for (const key of [`id ${run.callId}`, `name ${run.name}`]) appendTo(queues, key, run);
  }
  const taken = new Set<Operation | undefined>();
  const next = (key: string): Operation | undefined => {
    const queue = queues.get(key) ?? [];
    while (queue.length > 0 && taken.has(queue.at(-1))) queue.pop();
    taken.add(queue.at(-1));
    return queue.pop();
  };
  return (call) => next(`id ${call.id}`) ?? next(`name ${call.name}`);
}

export function toolStep({ name, output, error, start }: Operation, callId: string): Step {
  const value = unwrapped(output);
  const message = plainMessage(objectOf(value).output ?? value);
  const { text, images } = resultOf(message ?? { output: typeof value === 'string' ? value : output });
  return {
    ...resultStep({ callId, name, text: text || (error ?? ''), images, error: error !== undefined }, 0),
    at: isoOf(start),
  };
}
