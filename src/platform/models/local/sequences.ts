import PQueue from 'p-queue';
import type { Sequence } from './binding.js';
import { closest, prefixes } from './prefixes.js';
import { type Schedule, schedule } from './rounds.js';

/**
 * Waits for a free sequence, has it read exactly `prompt`, and lends it to `work`, which is told how many
 * of those tokens had been read before. `pace` is called between pieces of the prompt, and may throw.
 */
export type Lend = <T>(
  prompt: readonly number[],
  pace: () => void,
  work: (sequence: Sequence, cachedTokens: number) => Promise<T>,
) => Promise<T>;

/** Any two prompts share a template's opening. That is not worth another conversation's cache. */
const shortestUsefulPrefix = 16;
/** A prompt that would drop more of a sequence than this is another conversation's, and the first may go on. */
const mostDropped = 64;
const tokensPerPiece = 128;

export function sequencePool(sequences: readonly Sequence[], engine: Schedule = schedule()): Lend {
  const free = [...sequences]; // Longest unused first.
  const calls = new PQueue({ concurrency: sequences.length });
  const takePrefix = prefixes(sequences);

  async function read(sequence: Sequence, prompt: readonly number[], pace: () => void): Promise<number> {
    await takePrefix(sequence, prompt);
    const cached = sequence.nextTokenIndex;
    for (let from = cached; from < prompt.length; from += tokensPerPiece) {
      pace();
      await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(from, from + tokensPerPiece));
    }
    return cached;
  }

  return (prompt, pace, work) =>
    calls.add(async () => {
      pace();
      const [sequence] = free.splice(placeFor(prompt, free), 1) as [Sequence];
      try {
        return await work(sequence, await engine.alone(() => read(sequence, prompt, pace)));
      } finally {
        free.push(sequence);
      }
    });
}

/** The sequence that the prompt continues, or else the one longest unused, which is then given its prefix. */
function placeFor(prompt: readonly number[], free: readonly Sequence[]): number {
  const { best, shared } = closest(free, prompt);
  const continues = shared >= shortestUsefulPrefix && best.contextTokens.length - shared <= mostDropped;
  return continues ? free.indexOf(best) : 0;
}
