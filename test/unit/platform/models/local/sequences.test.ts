import { readFile, writeFile } from 'node:fs/promises';
import { afterEach, expect, test, vi } from 'vitest';
import type { Sequence } from '../../../../../src/platform/models/local/binding.js';
import { sequencePool } from '../../../../../src/platform/models/local/sequences.js';
import { freeCoreCounter } from '../../../../../src/platform/models/local/threads.js';

afterEach(() => vi.useRealTimers());

function fakeSequence() {
  let tokens: number[] = [];
  return {
    get contextTokens() {
      return tokens;
    },
    get nextTokenIndex() {
      return tokens.length;
    },
    async adaptStateToTokens(wanted) {
      const differs = tokens.findIndex((token, i) => token !== wanted[i]);
      if (differs >= 0) tokens.length = differs;
    },
    async evaluateWithoutGeneratingNewTokens(more) {
      tokens.push(...more);
    },
    saveStateToFile: (path) => writeFile(path, JSON.stringify(tokens)),
    async loadStateFromFile(path) {
      tokens = JSON.parse(await readFile(path, 'utf8'));
    },
  } as Sequence;
}

const repeated = (token: number, length: number) => Array<number>(length).fill(token);

function pool(size: number) {
  const lend = sequencePool(Array.from({ length: size }, fakeSequence));
  return (prompt: number[], pace = () => {}) =>
    lend(prompt, pace, async (sequence, cached) => {
      await new Promise(setImmediate);
      expect(sequence.contextTokens).toEqual(prompt);
      return cached;
    });
}

test('two roles that take turns each keep their prefix', async () => {
  const cached = pool(2);
  const [actor, reflector] = [
    [0, ...repeated(1, 40)],
    [0, ...repeated(2, 30)],
  ];
  expect([
    await cached(actor),
    await cached(reflector),
    await cached([...actor, 5]),
    await cached(reflector),
  ]).toEqual([0, 0, 41, 31]);
});

test('conversations with the same instructions that take turns each keep what they have said', async () => {
  const cached = pool(3);
  const turn = (who: number, length: number) => cached([...repeated(9, 300), ...repeated(who, length)]);
  expect([await turn(1, 100), await turn(2, 100), await turn(3, 100)]).toEqual([0, 300, 300]);
  expect([await turn(1, 150), await turn(2, 150), await turn(3, 150)]).toEqual([400, 400, 400]);
});

test('roles that outnumber the sequences keep the start of their prompts, up to three on the shelf', async () => {
  const cached = pool(1);
  const turns = async (roles: number[], last: number) => {
    const counts = [];
    for (const role of roles) counts.push(await cached([...repeated(role, role * 400), last]));
    return counts;
  };
  await turns([1, 2, 3], 8);
  expect(await turns([1, 2, 3], 9)).toEqual([400, 800, 1024]);
  expect(await turns([4, 5, 1, 3], 9)).toEqual([0, 0, 0, 1024]);
});

test('calls that start together read a shared prefix once', async () => {
  const cached = pool(3);
  expect(await Promise.all([1, 2, 3, 4, 5].map((last) => cached([...repeated(9, 300), last])))).toEqual([
    0, 300, 300, 300, 300,
  ]);
});

test('an aborted call gives its sequence back, with what it had read', async () => {
  const cached = pool(1);
  let steps = 0;
  const abortLater = () => {
    if (++steps === 3) throw new Error('aborted');
  };
  await expect(cached(repeated(1, 300), abortLater)).rejects.toThrow('aborted');
  expect(await cached(repeated(1, 300))).toBe(128);
});

test('cores that other processes use are not free, and our own use does not count', () => {
  vi.useFakeTimers();
  const times = { cores: 4, elapsed: 0, busy: 0, ours: 0 };
  const free = freeCoreCounter(() => ({ ...times }));
  const after = (ours: number, others: number) => {
    Object.assign(times, {
      elapsed: times.elapsed + 4000,
      busy: times.busy + ours + others,
      ours: times.ours + ours,
    });
    vi.advanceTimersByTime(1000);
    return free();
  };
  expect([free(), after(3900, 100), after(3200, 800), after(500, 3500), after(1000, 0)]).toEqual([
    4, 4, 3, 1, 4,
  ]);
});
