import { expect, it } from 'vitest';
import { prune } from '../../../../src/browse/upkeep/index.js';
import { lessonText } from '../../../../src/core/lesson.js';
import { learn } from '../../../../src/learn/index.js';
import { importTraces } from '../../../../src/traces/import.js';
import { readTraces } from '../../../../src/traces/read-traces.js';
import { scratchStore } from '../../../support/scratch.js';

it('keeps approved lessons whole and served when all their runs age out', async () => {
  const store = await scratchStore();
  await importTraces(store, readTraces(['examples/house-rules/runs.jsonl']));
  await learn(store);
  for (const lesson of await store.lessons.list()) await store.lessons.edit(lesson, { status: 'active' });
  const served = async () =>
    (await store.lessons.list(['active'])).map((lesson) => [lessonText(lesson), lesson.cues]);
  const before = await served();

  expect(await prune(store, { before: '9999' })).toMatchObject({ trajectories: 80 });
  expect(before).toHaveLength(16);
  expect(await served()).toEqual(before);
});
