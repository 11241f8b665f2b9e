import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { seededRandom } from '../src/core/random.js';

/** One-call runs in tau-bench's layout, each of its own task. About a third send a wrong amount. */
export function writeShortTraces(file: string, count: number): Promise<void> {
  const random = seededRandom(1);
  function* lines(): Iterable<string> {
    for (let task = 0; task < count; task++) {
      const [dollars, passed] = [1 + Math.floor(random() * 200), random() > 1 / 3];
      const name = `refund_${['order', 'ticket', 'deposit'][task % 3]}`;
      const call = {
        name,
        arguments: JSON.stringify({ id: task, amount: passed ? dollars * 100 : dollars }),
      };
      const traj = [
        { role: 'user', content: `Refund $${dollars} on number ${task}.` },
        { role: 'assistant', content: null, tool_calls: [{ id: 'a', type: 'function', function: call }] },
        { role: 'tool', tool_call_id: 'a', content: 'Done.' },
        { role: 'assistant', content: 'It is refunded.' },
      ];
      const info = { task: { actions: [{ name, kwargs: { id: task, amount: dollars * 100 } }] } };
      yield `${JSON.stringify({ task_id: task, trial: 0, reward: Number(passed), info, traj })}\n`;
    }
  }
  return pipeline(lines(), createWriteStream(file));
}
