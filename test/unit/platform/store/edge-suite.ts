import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { prune } from '../../../../src/browse/upkeep/index.js';
import { numbered } from '../../../../src/core/trial.js';
import { impersonalId } from '../../../../src/platform/redaction/personal.js';
import { scratchStore } from '../../../support/scratch.js';

const draft = { rule: 'Use cents.', evidence: [], author: 'person', status: 'active' } as const;

/** Where Kysely and the two databases would differ, if left to themselves. */
export function edgeSuite(place: () => string) {
  const open = () => scratchStore({ location: place() });

  test('an empty list matches nothing', async () => {
    const { lessons, vectors, catalogue } = await open();
    await lessons.add('one', draft);
    expect(await lessons.list([])).toEqual([]);
    expect(await lessons.search('cents', 5, [])).toEqual([]);
    expect(await vectors.missing('flat', [], '')).toEqual([]);
    expect(await catalogue.apply([], [])).toBe(0);
  });

  test('of two diagnoses or vectors for one row in one call, the last stays', async () => {
    const { taxonomy, lessons, vectors } = await open();
    const diagnosis = (basis: string) => ({ trajectory: 'a', author: 'model' as const, faults: [], basis });
    await taxonomy.saveDiagnoses([diagnosis('first'), diagnosis('last')]);
    expect(await taxonomy.diagnoses()).toEqual([diagnosis('last')]);

    const lesson = await lessons.add('one', draft);
    const [east, north] = [Float32Array.of(1, 0), Float32Array.of(0, 1)];
    await vectors.put(
      'flat',
      [east, north].map((vector) => ({ lesson, vector })),
    );
    expect(await vectors.nearest('flat', north, { limit: 5, floor: 0.9, statuses: ['active'] })).toEqual([
      lesson,
    ]);
  });

  test('a conversation saved under an address and its redaction at once keeps both updates', async () => {
    const { conversations } = await open();
    const id = 'jane.doe@gmail.com';
    await conversations.save([
      { id, trajectory: 'run' },
      { id: impersonalId(id), reply: 'Done.' },
    ]);
    expect(await conversations.find({ reply: 'Done.' })).toMatchObject({ trajectory: 'run' });
  });

  test('closing waits for the reads and writes that are queued', async () => {
    const location = place();
    const store = await scratchStore({ location });
    const ids = [...'abcdef'];
    const writes = ids.map((id) => store.lessons.add(id, draft));
    await Promise.all([...writes, store.close()]);

    const again = await scratchStore({ location });
    const reads = Promise.all(ids.map(() => again.lessons.list()));
    await setImmediate();
    await again.close();
    expect((await reads).map(({ length }) => length)).toEqual([6, 6, 6, 6, 6, 6]);
  });

  test('a closed store says so, for every agent, and may be closed again', async () => {
    const store = await open();
    const other = store.forAgent('other');
    await store.close();
    const closed = { name: 'UsageError', message: expect.stringMatching(/is closed.*open it again/) };
    await expect(store.lessons.list()).rejects.toMatchObject(closed);
    await expect(store.lessons.search('cents', 5)).rejects.toMatchObject(closed);
    await expect(other.lessons.add('one', draft)).rejects.toMatchObject(closed);
    await store.close();
  });

  // SQLite binds at most 32,766 values to a statement, and PostgreSQL 65,535.
  const many = Array.from({ length: 66_000 }, (_, at) => `${at}`);

  test('prunes more named trajectories than a statement can name', async () => {
    const store = await open();
    const added = await store.traces.add(
      ['first', 'kept', 'last'].map((id) => ({
        source: { format: 'test', id },
        trajectory: { task: { input: id }, steps: numbered([{ role: 'user', text: id }]), output: '' },
      })),
    );
    const trajectories = [added[0].id, ...many, added[2].id, added[0].id];
    expect(await prune(store, { trajectories }, { dryRun: true })).toMatchObject({ trajectories: 2 });
    await prune(store, { trajectories });
    expect(await store.traces.count()).toMatchObject({ unknown: 1 });
  });

  test('takes the spans of a conversation with more traces than SQLite binds values', async () => {
    const { spans } = await open();
    const span = (trace: string, conversation?: string) => ({
      trace,
      id: 'root',
      conversation,
      isRoot: true,
      value: trace,
    });
    await spans.add([span('alone')]);
    const [alone] = await spans.waiting();
    await spans.add(many.slice(0, 33_000).map((trace) => span(trace, 'long')));
    const joined = (await spans.waiting()).filter(({ trace }) => trace !== alone.trace);
    expect((await spans.take(joined[0].trace)).values).toHaveLength(33_000);
    expect((await spans.take(alone.trace)).values).toEqual(['alone']);
  });
}
