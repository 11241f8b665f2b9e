import { createInterface } from 'node:readline';
import { UnrepeatError } from '../core/errors.js';
import type { Evaluator } from '../core/roles.js';
import { hint } from '../lab/evaluators/hint.js';
import { transcript } from '../platform/models/transcript.js';
import { harmless } from './harmless.js';

/** Asks whoever is at the terminal, one attempt at a time. */
export function personAtTerminal(): Evaluator {
  const lines = createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
  let turn: Promise<unknown> = Promise.resolve();

  return hint(({ steps }, { signal }) => {
    const answer = turn.then(async () => {
      signal.throwIfAborted();
      process.stderr.write(
        `\n${harmless(transcript(steps, { tokens: 4000 }))}\n\nType a hint, or press Enter to accept: `,
      );
      const stopped = new Promise<never>((_, reject) =>
        signal.addEventListener('abort', () => reject(signal.reason)),
      );
      const line = await Promise.race([lines.next(), stopped]);
      if (line.done)
        throw new UnrepeatError('The input ended before a verdict. Run the command at a terminal.');
      return line.value;
    });
    turn = answer.catch(() => {});
    return answer;
  });
}
