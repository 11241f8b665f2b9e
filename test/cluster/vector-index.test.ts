import { expect, onTestFinished, test } from 'vitest';
import { prune } from '../../src/browse/upkeep/index.js';
import { seededRandom } from '../../src/core/random.js';
import { scratchStore } from '../support/scratch.js';
import { asAdministrator, scratchPostgres } from '../support/services.js';

const draft = { rule: 'Use cents.', evidence: [], author: 'person', status: 'active' } as const;
const nearness = { limit: 1, floor: 0.99, statuses: ['active'] } as const;
const schemaOf = (location: string) => new URL(location).searchParams.get('schema');

function points(count: number, length = 8) {
  const random = seededRandom(1);
  return Array.from({ length: count }, (_, id) => {
    const vector = Float32Array.from({ length }, () => random() - 0.5);
    return {
      lesson: { ...draft, id: `${id}`, version: 1 },
      vector: vector.map((x) => x / Math.hypot(...vector)),
    };
  });
}

async function indexesIn(location: string) {
  const query = `select from pg_indexes where schemaname = '${schemaOf(location)}' and indexdef like '%hnsw%'`;
  return (await asAdministrator(query)).length;
}

test('the index comes with the 1,001st vector, and not with a new version of an old one', async () => {
  const location = scratchPostgres();
  const { vectors } = await scratchStore({ location });
  const all = points(1001);
  await vectors.put('eight', all.slice(0, 1000));
  await vectors.put('eight', all.slice(0, 1));
  expect(await indexesIn(location)).toBe(0);
  await vectors.put('eight', all.slice(1000));
  expect(await indexesIn(location)).toBe(1);
});

test('two agents get their indexes at once, and lose them at once', async () => {
  const location = scratchPostgres();
  const stores = [await scratchStore({ location, agent: 'a' }), await scratchStore({ location, agent: 'b' })];
  await Promise.all(stores.map(({ vectors }) => vectors.put('eight', points(1100))));
  expect(await indexesIn(location)).toBe(2);
  await Promise.all(stores.map((store) => prune(store, 'everything')));
  expect(await indexesIn(location)).toBe(0);
});

test("after all of an agent is pruned, its embedder's vectors may have another length", async () => {
  const store = await scratchStore({ location: scratchPostgres() });
  await store.vectors.put('model', points(1100));
  await prune(store, 'everything');
  const lesson = await store.lessons.add('0', draft);
  const shorter = points(1, 4);
  await store.vectors.put('model', shorter);
  expect(await store.vectors.nearest('model', shorter[0].vector, nearness)).toEqual([lesson]);
});

test('a user who may write but does not own the tables goes without an index', async () => {
  await asAdministrator('drop role if exists clerk; create role clerk login');
  onTestFinished(async () => void (await asAdministrator('drop owned by clerk; drop role clerk')));
  const location = scratchPostgres();
  const owner = await scratchStore({ location });
  await asAdministrator(`grant usage on schema ${schemaOf(location)} to clerk;
    grant select, insert, update, delete on all tables in schema ${schemaOf(location)} to clerk`);
  const clerk = await scratchStore({ location: location.replace('//postgres', '//clerk') });
  const [lesson, all] = [await clerk.lessons.add('7', draft), points(1100)];
  await clerk.vectors.put('eight', all);
  expect(await clerk.vectors.nearest('eight', all[7].vector, nearness)).toEqual([lesson]);
  expect(await indexesIn(location)).toBe(0);

  await owner.vectors.put('eight', all.slice(0, 1));
  expect(await indexesIn(location)).toBe(1);
  expect(await prune(clerk, 'everything')).toMatchObject({ lessons: ['7'] });
});
