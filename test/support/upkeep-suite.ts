import { expect, test, vi } from 'vitest';
import { catchUp } from '../../src/browse/catch-up.js';
import { overview } from '../../src/browse/overview.js';
import { runList } from '../../src/browse/trajectories.js';
import { copyStore, prune, withSubAgents } from '../../src/browse/upkeep/index.js';
import { toScope } from '../../src/core/scope.js';
import type { Store } from '../../src/core/store.js';
import { numbered } from '../../src/core/trial.js';
import { learn } from '../../src/learn/index.js';
import { afterAllPlaces } from '../../src/platform/store/browse/places.js';
import { openBackend } from '../../src/platform/store/open-backend.js';
import { allTables, copiedTables } from '../../src/platform/store/upkeep/catalogue.js';
import { marksOfTrace, sourcesOf } from '../../src/prove/sources.js';
import { importTraces } from '../../src/traces/import.js';
import { readTraces } from '../../src/traces/read-traces.js';
import { collect, scratchStore } from './scratch.js';

/** Every row of every table, as text. */
export async function dump(location: string, which = allTables) {
  const { read, close } = await openBackend({ location, blocking: true });
  const tables: Record<string, string[]> = {};
  for (const table of which)
    tables[table] = (await read.selectFrom(table).selectAll().execute())
      .map((row) => JSON.stringify(row))
      .sort();
  await close();
  return tables;
}

/** Puts `word` everywhere that a conversation's text can reach, and returns its trajectory. */
export async function converse(store: Store, word: string) {
  const task = { input: `Refund ${word}\0 please` };
  const trace = (source: object) => ({
    source: { format: 'test', ...source },
    trajectory: { task, steps: numbered([{ role: 'user', text: task.input }]), output: '' },
  });
  await store.conversations.save([{ id: `c-${word}`, trace: trace({ id: `c-${word}` }) }]);
  await store.traces.add([trace({ id: 'helper', parent: `c-${word}` })]);
  const id = (await store.conversations.report(`c-${word}`, {
    passed: false,
    judge: 'person',
    feedback: word,
  }))!;
  await store.reflections.add(task, { text: word });
  await store.spans.add([
    { trace: `t-${word}`, id: 's', conversation: `c-${word}`, isRoot: true, value: word },
  ]);
  await store.taxonomy.saveTypes([{ id: 'type', name: 'Type', definition: '' }]);
  await store.taxonomy.saveDiagnoses([
    { trajectory: id, author: 'model', faults: [{ step: 0, reason: word }] },
  ]);
  const draft = {
    rule: 'Use cents.',
    evidence: [{ trajectory: id, step: 0 }],
    author: 'code',
    status: 'active',
  } as const;
  const lesson = await store.lessons.add(`l${word.length}`, draft);
  await store.vectors.put('flat', [{ lesson, vector: Float32Array.of(0.6, 0.8) }]);
  await store.lessons.expose(id, [{ lesson: lesson.id, version: 1, shown: true, probability: 0.8 }]);
  const proof = {
    id: lesson.id,
    way: 'tasks',
    at: new Date().toISOString(),
    lessons: [lesson],
    tried: marksOfTrace(trace({})),
  };
  await store.proofs.put({ ...proof, breakages: [{ input: task.input, with: word, without: '' }] } as never);
  const job = await store.jobs.open('run', { n: word.length });
  await job.journal.write('key', word);
  await job.ledger.reserve({ role: 'actor', inputTokens: 3, outputTokens: 2, cost: 0.1 }, { maxCost: 1 });
  await store.experiments.put(job.id, 'plan', { word });
  await job.close('finished');
  await catchUp(store);
  return id;
}

const holding = async (location: string, word: string) =>
  Object.entries(await dump(location)).flatMap(([table, rows]) => (rows.join().includes(word) ? table : []));

/** Asks the index itself, since a list shows no run whose listing is gone. */
async function indexed(location: string, term: string) {
  const { read, terms, close } = await openBackend({ location, blocking: true });
  return terms.find(read, 'default', [term], { before: afterAllPlaces, limit: 9 }).finally(close);
}

/** Pruning, and copying from `place` to `other` and back. Each gives the location of a new, empty store. */
export function upkeepSuite(place: () => string, other: () => string) {
  test('a copy, and a copy of that, hold every row and answer every search', async () => {
    const [first, second, third] = [place(), other(), place()];
    const store = await scratchStore({ location: first });
    await importTraces(store, readTraces('examples/house-rules/runs.jsonl'));
    await learn(store);
    for (let n = 0; n < 210; n++) await store.reflections.add({ input: 'Again' }, { text: `${n}` });
    await converse(store.forAgent('other'), 'zebra');
    const { rows } = await copyStore({ from: first, to: second }, toScope());
    expect(rows).toMatchObject({ traces: 82, reflections: 211 });
    await copyStore({ from: second, to: third }, toScope());
    expect(await dump(third, copiedTables)).toEqual(await dump(first, copiedTables));

    const copy = await scratchStore({ location: second, agent: 'other' });
    expect(await copy.lessons.search('cent', 5)).toMatchObject([{ id: 'l5' }]);
    expect(await copy.reflections.search('zebra', 5)).toMatchObject([{ text: 'zebra' }]);
    for (const each of [store, copy, copy.forAgent('default')]) await catchUp(each);
    expect((await runList(copy, { search: 'zebra' })).counts).toMatchObject({ runs: 1, subAgents: 1 });
    expect((await overview(copy.forAgent('default'))).types).toEqual((await overview(store)).types);
    const nearness = { limit: 1, floor: 0.5, statuses: ['active'] } as const;
    expect(await copy.vectors.nearest('flat', Float32Array.of(0, 1), nearness)).toMatchObject([{ id: 'l5' }]);
    expect((await learn(copy.forAgent('default'))).lessons.every(({ change }) => change === 'none')).toBe(
      true,
    );
    for (const to of [first, second])
      await expect(copyStore({ from: first, to }, toScope())).rejects.toThrow('is not empty');
  });

  test('a copy that is stopped leaves its target empty', async () => {
    const [from, to] = [place(), other()];
    await converse(await scratchStore({ location: from }), 'zebra');
    const stop = new AbortController();
    await expect(
      copyStore({ from, to }, toScope({ signal: stop.signal, emit: () => stop.abort() })),
    ).rejects.toThrow();
    expect(Object.values(await dump(to)).flat()).toEqual([]);
  });

  test('pruning one run leaves none of its words, and its lesson says so and still shuns its task', async () => {
    const location = place();
    const store = await scratchStore({ location });
    const [id] = [await converse(store, 'zebra'), await converse(store, 'gnu')];
    const before = {
      rows: await dump(location),
      sources: await sourcesOf(store, await store.lessons.list()),
    };
    const doomed = { trajectories: await withSubAgents(store, 'c-zebra') };
    const counts = {
      trajectories: 2,
      reflections: 1,
      journals: 2,
      unfinishedJobs: 0,
      runningJobs: 0,
      lessons: ['l5'],
    };
    expect(await prune(store, doomed, { dryRun: true })).toEqual(counts);
    expect(await dump(location)).toEqual(before.rows);

    expect(await prune(store, doomed)).toEqual(counts);
    expect(await holding(location, 'zebra')).toEqual([]);
    expect(await indexed(location, 'zebra')).toHaveLength(0);
    expect(await indexed(location, 'gnu')).toHaveLength(2);
    expect((await overview(store)).totals).toMatchObject({ failed: 1, unknown: 0 });
    expect((await runList(store)).counts).toMatchObject({ runs: 1, subAgents: 1 });
    expect(await holding(location, 'gnu')).toEqual(
      expect.arrayContaining(['listings', 'traces', 'reflections', 'spans', 'proofs']),
    );
    const [kept, bereft] = await store.lessons.list();
    expect(bereft).toMatchObject({ version: 1, evidence: [{ trajectory: id, pruned: true }] });
    expect(kept.evidence[0].pruned).toBeUndefined();
    expect(await sourcesOf(store, [kept, bereft])).toEqual(before.sources);
  });

  test('pruning a run takes the words that were carried from it out of the search for another', async () => {
    const location = place();
    const store = await scratchStore({ location });
    const [carriedFrom, trajectory] = [await converse(store, 'zebra'), await converse(store, 'gnu')];
    const faults = [{ step: 0, reason: 'okapi' }];
    await store.taxonomy.saveDiagnoses([{ trajectory, author: 'model', faults, carriedFrom }]);
    await catchUp(store);
    expect(await indexed(location, 'okapi')).toHaveLength(1);
    await prune(store, { trajectories: [carriedFrom] });
    expect(await indexed(location, 'okapi')).toHaveLength(0);
    await catchUp(store);
    expect(await indexed(location, 'gnu')).toHaveLength(2);
  });

  test('a retention period takes what is older, and spares an unfinished job unless asked', async () => {
    const location = place();
    const store = await scratchStore({ location });
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2020-01-01') });
    await converse(store, 'zebra');
    const job = await store.jobs.open('run', {});
    await job.journal.write('key', 'zebra');
    await job.close('unfinished');
    vi.useRealTimers();
    await converse(store, 'gnu');
    const doomed = { before: '2021-01-01T00:00:00.000Z' };
    expect(await prune(store, doomed)).toMatchObject({ trajectories: 2, journals: 1, unfinishedJobs: 1 });
    expect(await holding(location, 'zebra')).toEqual(['journal']);
    await prune(store, doomed, { unfinished: true });
    expect(await holding(location, 'zebra')).toEqual([]);
    expect(await holding(location, 'gnu')).toContain('journal');
    expect(await collect(store.traces.read())).toHaveLength(2);
  });

  test('a retention period spares a conversation that has gone on since', async () => {
    const store = await scratchStore({ location: place() });
    const said = (...texts: string[]) => ({
      source: { format: 'test', id: 'long' },
      trajectory: {
        task: { input: 'Hello' },
        steps: numbered(texts.map((text) => ({ role: 'user', text }))),
        output: '',
      },
    });
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2020-01-01') });
    await store.traces.add([said('Hello')]);
    vi.setSystemTime(new Date('2022-01-01'));
    expect(await store.traces.add([said('Hello', 'Still there?')])).toMatchObject([{ change: 'grown' }]);
    vi.useRealTimers();
    expect(await prune(store, { before: '2021-01-01T00:00:00.000Z' })).toMatchObject({ trajectories: 0 });
    expect(await prune(store, { before: '2023-01-01T00:00:00.000Z' })).toMatchObject({ trajectories: 1 });
  });

  test('an outcome under an id with a NUL is stored like any other', async () => {
    const { conversations } = await scratchStore({ location: place() });
    expect(await conversations.report('a\0b', { passed: true, judge: 'person' })).toBeUndefined();
    const trace = {
      source: { format: 'test' },
      trajectory: { task: { input: 'Hello' }, steps: [], output: '' },
    };
    await conversations.save([{ id: 'a\0b', trace }]);
    expect(await conversations.report('a\0b', { passed: true, judge: 'person' })).toBeTypeOf('string');
  });

  test('pruning an agent leaves nothing of it but fingerprints', async () => {
    const location = place();
    const store = await scratchStore({ location });
    await converse(store.forAgent('stays'), 'gnu');
    const before = await dump(location);
    await converse(store, 'zebra');
    const trajectory = { task: { input: 'Hello' }, steps: [], output: '' };
    await store.traces.add(
      Array.from({ length: 520 }, (_, n) => ({ source: { format: 'test', id: `${n}` }, trajectory })),
    );
    expect(await prune(store, 'everything')).toMatchObject({ trajectories: 522, lessons: ['l5'] });
    expect({ ...(await dump(location)), erasures: [] }).toEqual(before);
    expect(await store.upkeep.agents()).toEqual([
      { agent: 'stays', trajectories: 1, subAgents: 1, lessons: 1, jobs: 1 },
    ]);
  });
}
