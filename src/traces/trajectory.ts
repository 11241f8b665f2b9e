import { UnrepeatError } from '../core/errors.js';
import type { Step, Trajectory } from '../core/trial.js';

type Details = Partial<Omit<Trajectory, 'steps' | 'task'>> & { task?: Partial<Trajectory['task']> };

/** Unless they are given, the task is what a person first said and the output is the agent's last words. */
export function trajectoryOf(steps: readonly Step[], details: Details = {}): Trajectory {
  if (steps.length === 0)
    throw new UnrepeatError('The record holds no messages, so there is nothing to read.');
  const opening =
    steps.find(({ role, injected }) => role === 'user' && !injected) ??
    steps.find(({ role }) => role === 'user');
  const closing = steps.findLast(({ role, text, injected }) => role === 'assistant' && text && !injected);
  return {
    task: { id: details.task?.id, input: details.task?.input ?? opening?.text ?? '' },
    steps,
    output: details.output || closing?.text || '',
    ending: details.ending,
    tools: details.tools,
    usage: details.usage,
    model: details.model,
    tags: details.tags,
    interventions: details.interventions,
  };
}

/** Reads each item, so that one which throws is skipped alone. `name` says which it was. */
export function* eachOf<Item, Result>(
  items: readonly Item[],
  name: string,
  read: (item: Item) => Result,
): Iterable<Result | Error> {
  for (const [at, item] of items.entries()) {
    try {
      yield read(item);
    } catch (error) {
      if (!(error instanceof UnrepeatError)) throw error;
      yield new UnrepeatError(`${name} ${at + 1}: ${error.message}`);
    }
  }
}
