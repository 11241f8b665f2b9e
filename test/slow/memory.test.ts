import { expect, test } from 'vitest';
import { importTraces, learn, readTraces, recallLessons, scriptedModel } from '../../src/index.js';
import { estimateTokens } from '../../src/platform/models/fit.js';
import { scratchStore } from '../support/scratch.js';

test('recall stays under the cap among 100,000 lessons, and gives nothing where none fits', async () => {
  const store = await scratchStore();
  const draft = { evidence: [], author: 'person', status: 'active' };
  for (let at = 0; at < 100_000; at++)
    await store.lessons.add(`l${at}`, {
      ...draft,
      rule: `${at % 200 ? 'Parcel' : 'Refund'} rule ${at} holds.`,
    });
  for (const request of ['A refund.', 'A parcel.']) {
    const { advice, lessons } = await recallLessons(store, request, { maxTokens: 200 });
    expect(lessons.length).toBeGreaterThan(3);
    expect(estimateTokens(advice)).toBeLessThanOrEqual(200);
  }
  expect(await recallLessons(store, 'Tomorrow at noon.')).toEqual({ lessons: [], advice: '' });
});

test('an empty reply leaves every lesson as it was', async () => {
  const store = await scratchStore();
  await importTraces(store, readTraces('examples/house-rules/runs.jsonl'));
  await learn(store);
  const before = await store.lessons.list();
  const model = scriptedModel(() => '');
  await learn(store, { model });
  expect([before.length > 10, model.requests.length > 10]).toEqual([true, true]);
  expect(await store.lessons.list()).toEqual(before);
});
