import type { Store, StoredTrace } from '../../core/store.js';
import { attemptOf } from '../../learn/model/prompt.js';
import { quoted } from '../../platform/models/transcript.js';
import { overlap } from './likeness.js';

const exampleTokens = 300;

/** Passed runs of the other tasks that share most words with this one, as advice. It reads every pass in the store. */
export async function likeSuccesses(
  { traces }: Pick<Store, 'traces'>,
  input: string,
  count = 2,
): Promise<string> {
  let best: { trace: StoredTrace; likeness: number }[] = [];
  for await (const trace of traces.read({ passed: true })) {
    const { input: other } = trace.trajectory.task;
    const likeness = other === input ? 0 : overlap(other, input);
    if (likeness > 0 && !best.some((one) => one.trace.taskKey === trace.taskKey))
      best = [...best, { trace, likeness }].sort((a, b) => b.likeness - a.likeness).slice(0, count);
  }
  const examples = best.map(({ trace }) => quoted('example', attemptOf(trace.trajectory, [], exampleTokens)));
  return examples.length > 0
    ? `How like tasks were solved. Their details differ from this one's.\n${examples.join('\n')}`
    : '';
}
