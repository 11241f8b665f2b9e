import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Sequence } from './binding.js';

type Reader = Pick<Sequence, 'contextTokens' | 'saveStateToFile'>;

const shortestCopied = 64;
const snapshotLimits = { most: 3, tokens: 1024 };

/**
 * Gives a sequence the longest start of a prompt that has been read before. What the sequence held is saved
 * if nothing else is like it, so that a role that is seldom called does not read its instructions every time.
 */
export function prefixes(all: readonly Sequence[]) {
  const snapshots: Reader[] = [];
  return async (sequence: Sequence, prompt: readonly number[]): Promise<void> => {
    const others = [...all.filter((other) => other !== sequence), ...snapshots];
    const { best, shared } = closest([sequence, ...others], prompt);
    const gain = shared - sharedLength(sequence.contextTokens, prompt);
    const isLastOfItsKind =
      sequence.contextTokens.length >= shortestCopied &&
      closest([{ contextTokens: prompt }, ...others], sequence.contextTokens).shared < shortestCopied;
    try {
      if (isLastOfItsKind) snapshots.unshift(await snapshot(sequence));
      snapshots.splice(snapshotLimits.most);
      if (gain >= shortestCopied) await copy(best, sequence);
    } catch {
      await sequence.clearHistory();
    }
    await sequence.adaptStateToTokens(prompt, false);
  };
}

async function snapshot(sequence: Sequence): Promise<Reader> {
  const contextTokens = sequence.contextTokens.slice(0, snapshotLimits.tokens);
  await sequence.adaptStateToTokens(contextTokens, false);
  const state = await throughFile(sequence, (path) => readFile(path));
  return { contextTokens, saveStateToFile: (path) => writeFile(path, state) };
}

const copy = (source: Reader, target: Sequence): Promise<void> =>
  throughFile(source, (path) => target.loadStateFromFile(path, { acceptRisk: true }));

/** The engine can pass a state only through a file. */
async function throughFile<T>(source: Reader, take: (path: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'unrepeat-'));
  try {
    await source.saveStateToFile(join(folder, 'state'));
    return await take(join(folder, 'state'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function closest<T extends Pick<Sequence, 'contextTokens'>>(
  readers: readonly T[],
  prompt: readonly number[],
): { best: T; shared: number } {
  return readers
    .map((best) => ({ best, shared: sharedLength(best.contextTokens, prompt) }))
    .reduce((one, next) => (next.shared > one.shared ? next : one));
}

function sharedLength(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
