import type { Step } from '../../../core/trial.js';
import { farewell } from './customer.js';
import type { TauSession } from './session.js';

/**
 * Makes a recorded run's calls and replies again, and gives the number of the agent's turns.
 * Recorded tool results are not read. Only the first call of a message counts, as in the benchmark.
 */
export function replay(steps: readonly Step[], session: TauSession): number {
  const turns = new Set<number>();
  for (const { role, text, calls = [], index } of steps) {
    if (session.ended) break;
    // The benchmark looks for the farewell only in an answer to the agent.
    if (role === 'user' && turns.size > 0 && text.includes(farewell)) session.end();
    if (role !== 'assistant') continue;
    turns.add(index);
    if (calls.length > 0) session.replay(calls.slice(0, 1));
    else session.tell(text);
  }
  return turns.size;
}
