import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inSequenceOrder, schedule } from '../../../../../src/platform/models/local/rounds.js';

test('calls that start apart decode in one round, after any prompt has been read', async () => {
  const engine = schedule();
  const sizes: number[] = [];
  let decoding = 0;
  const call = async (startMs: number) => {
    await sleep(startMs);
    await engine.alone(async () => {
      expect(decoding).toBe(0);
      await sleep(20);
    });
    for (let token = 0; token < 10; token++) {
      await engine.together(async () => {
        decoding++;
        await sleep(2);
        if (decoding > 0) sizes.push(decoding);
        decoding = 0;
      });
    }
  };
  await Promise.all([0, 1, 2].map(call));
  expect(sizes).toContain(3);
});

test('an error reaches its own caller, and the round goes on', async () => {
  const engine = schedule();
  const results = await Promise.allSettled([
    engine.together(() => Promise.reject(new Error('Full'))),
    engine.together(async () => 7),
  ]);
  expect(results).toMatchObject([{ status: 'rejected' }, { value: 7 }]);
});

test('a batch is in the order of its sequences', () => {
  const items = [2, 0, 3].map((evaluationPriority) => ({ evaluationPriority, tokens: [7] }));
  expect(inSequenceOrder({ items }).map(({ item }) => item.evaluationPriority)).toEqual([0, 2, 3]);
});
