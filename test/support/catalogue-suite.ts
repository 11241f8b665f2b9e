import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { catchUp, listSome } from '../../src/browse/catch-up.js';
import { overview } from '../../src/browse/overview.js';
import { typeRate } from '../../src/browse/periods.js';
import { facetTerm } from '../../src/browse/terms.js';
import { runList } from '../../src/browse/trajectories.js';
import type { Store } from '../../src/core/store.js';
import { learn } from '../../src/learn/index.js';
import { census } from '../../src/learn/taxonomy/census.js';
import { merge, rename, split } from '../../src/learn/taxonomy/edits.js';
import { type Sketch, traceOf } from '../unit/learn/runs.js';
import { overcharge } from '../unit/learn/taxonomy/support.js';
import { scratchStore } from './scratch.js';

function dated(sketch: Sketch, at: string) {
  const trace = traceOf(sketch);
  Object.assign(trace.trajectory.steps[0]!, { at });
  return trace;
}

async function tasksFound(store: Store, query: object) {
  await catchUp(store);
  return (await runList(store, query)).runs.map(({ task }) => task);
}

/** What the UI reads, which every database must give alike. `place` gives the location of a new, empty store. */
export function catalogueSuite(place: () => string) {
  const open = () => scratchStore({ location: place() });

  it('counts as the census does, after any verdicts, diagnoses, merges and splits', async () => {
    const [run, type] = [fc.nat(5), fc.constantFrom('a', 'b', 'c', 'Part')];
    const change = fc.oneof(
      fc.record({ run, passed: fc.constantFrom(true, false, null) }),
      {
        arbitrary: fc.record({ run, faults: fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 3 }) }),
        weight: 3,
      },
      fc.record({ merged: fc.tuple(type, type) }),
      fc.record({ whole: type }),
      fc.record({ unmerged: fc.constant(true) }),
    );
    const types = ['a', 'b', 'c'].map((id) => ({ id, name: id, definition: '' }));
    await fc.assert(
      fc.asyncProperty(fc.array(change, { minLength: 8, maxLength: 14 }), async (changes) => {
        const store = await open();
        await store.taxonomy.saveTypes(types);
        const runs = await store.traces.add(
          [0, 1, 2, 3, 4, 5].map((at) =>
            dated({ request: `${at % 2 ? 'gift' : 'cash'} ${at}`, made: [] }, `2026-0${at + 1}-05T00:00:00Z`),
          ),
        );
        for (const { run = 0, passed, faults, merged, whole, unmerged } of changes) {
          const trajectory = runs[run]!.id;
          if (passed !== undefined)
            await store.traces.judge(trajectory, 'grade', { passed, judge: 'oracle' });
          if (faults)
            await store.taxonomy.saveDiagnoses([
              { trajectory, author: 'code', faults: faults.map((type) => ({ step: 1, type, reason: '' })) },
            ]);
          const edit = merged ? merge(merged) : whole && split(whole, { name: 'Part', phrases: ['gift'] });
          if (edit) await store.taxonomy.revise(edit).catch(() => 'It named one type twice, or none.');
          if (unmerged) await store.taxonomy.revise(() => ({ action: 'import', types }));
          await catchUp(store);
        }
        const [shown, counted] = [await overview(store), await census(store)];
        expect(shown.totals).toMatchObject(counted.outcomes);
        for (const { id, count, decisive, suspected } of shown.types) {
          expect(counted.types.get(id) ?? { count: 0, decisive: 0, suspected: 0 }).toMatchObject({
            count,
            decisive,
            suspected,
          });
          expect(await tasksFound(store, { type: id })).toHaveLength(count + suspected);
        }
      }),
      { numRuns: 15 },
    );
  });

  describe('a list of runs', () => {
    it('comes newest first, page by page, with each run once, also where many have one time', async () => {
      const store = await open();
      const times = (at: number) => (at < 70 ? '2026-01-01T00:00:00Z' : `2026-02-01T00:${at - 60}:00Z`);
      await store.traces.add(Array.from({ length: 110 }, (_, at) => dated(overcharge(at), times(at))));
      await catchUp(store);
      const pages = [await runList(store)];
      while (pages.at(-1)?.next) pages.push(await runList(store, { before: pages.at(-1)?.next }));
      const fees = pages.flatMap(({ runs }) => runs.map(({ task }) => Number(task?.slice(8))));
      expect(pages.map(({ runs }) => runs.length)).toEqual([50, 50, 10]);
      expect(fees).toEqual([...Array.from({ length: 40 }, (_, at) => 109 - at), ...Array(70).keys()]);
    });

    it("is found by its words, calls and facets, and never by the system prompt or another agent's", async () => {
      const store = await open();
      const [{ id }] = await store.traces.add([
        traceOf({
          task: 'a',
          request: 'I cancelled my flights.',
          made: [['get_order', { code: 'ZX-91' }]],
          trajectory: { model: '__proto__' },
        }),
        traceOf({
          task: 'b',
          request: '返金してください "OR" *',
          made: [],
          passed: true,
          trajectory: { tags: ['night\u0000'] },
        }),
      ]);
      const other = store.forAgent('other');
      await other.traces.add([traceOf({ task: 'c', request: 'Cancel the flight.', made: [] })]);
      await catchUp(other);
      for (const search of ['Cancel flight', 'get_order', 'order zx-91', id.slice(0, 8)])
        expect(await tasksFound(store, { search })).toEqual(['a']);
      for (const query of [
        { search: '返金' },
        { search: '"OR" (*' },
        { outcome: 'passed' },
        { tag: 'night\u0000' },
      ])
        expect(await tasksFound(store, query)).toEqual(['b']);
      for (const query of [{ search: 'desk' }, { search: 'cancel', outcome: 'passed' }, { model: 'none' }])
        expect(await tasksFound(store, query)).toEqual([]);
      expect(await runList(store)).toMatchObject({ models: ['__proto__'], tags: ['night\u0000'] });
    });

    it("is found by its task, id and file, by a word after a line break, and by its type's present name", async () => {
      const store = await open();
      const runOf = (task: string, trial: number, text: string) => ({
        ...traceOf({ task, request: `Write ${text}`, made: [['write', { text: `one\n${text}` }]] }),
        source: { format: 'test', trial, file: `/logs/${task === '12' ? 'monday' : 'friday'}.jsonl` },
      });
      const [{ id }] = await store.traces.add([
        runOf('12', 0, 'a'),
        runOf('12', 1, 'b'),
        runOf('7', 0, '12'),
      ]);
      await store.traces.add([
        traceOf({ task: '8', request: 'Go', made: [['write', { text: 'one\nsecond' }]] }),
      ]);
      await store.taxonomy.saveTypes([{ id: 't', name: 'Wrong `payment_id`', definition: '' }]);
      const faults = [{ step: 1, type: 't', reason: '' }];
      await store.taxonomy.saveDiagnoses([{ trajectory: id, author: 'code', faults }]);
      const found = async (search: string) => (await tasksFound(store, { search })).sort().join();
      expect(await found('12')).toBe('12,12,7');
      for (const search of ['Task 12', 'monday.jsonl', '/logs/monday.jsonl', 'write task 12'])
        expect(await found(search), search).toBe('12,12');
      for (const search of ['Task 12 · attempt 1', id, id.slice(0, 11), 'wrong payment', 'payment_id monday'])
        expect(await found(search), search).toBe('12');
      expect(await found('second')).toBe('8');
      await store.taxonomy.revise(rename('t', { name: 'Gift card' }));
      expect([await found('gift cards'), await found('payment'), await found('gift friday')]).toEqual([
        '12',
        '',
        '',
      ]);
    });

    it('counts what fits on all its pages, within its range, and sub-agents apart', async () => {
      const store = await open();
      const old = Array.from({ length: 60 }, (_, at) => dated(overcharge(at), '2020-01-01T00:00:00Z'));
      const helper = {
        ...traceOf(overcharge(61)),
        source: { format: 'test', parent: 'p', folder: '/a/shop' },
      };
      await store.traces.add([...old, traceOf(overcharge(60)), helper]);
      await catchUp(store);
      expect(await runList(store)).toMatchObject({ counts: { runs: 61, subAgents: 1 }, projects: ['shop'] });
      expect(await runList(store, { range: '24h' })).toMatchObject({ runs: [{}], counts: { runs: 1 } });
      expect((await runList(store, { of: 'sub-agents', project: 'shop' })).runs).toMatchObject([
        { isSubAgent: true },
      ]);
      expect(await store.catalogue.count([], { limit: 5 })).toBe(5);
    });

    it('is listed again, once, where the first release indexed it', async () => {
      const store = await open();
      await store.traces.add([traceOf({ task: '12', request: 'Go', made: [] })]);
      const apply: typeof store.catalogue.apply = (changes, shape) => {
        const terms = [facetTerm('outcome', 'failed'), facetTerm('state', 'top-level')];
        return store.catalogue.apply(
          changes.map((one) => ({ ...one, entry: { ...one.entry!, terms } })),
          shape,
        );
      };
      await catchUp({ ...store, catalogue: { ...store.catalogue, apply } });
      expect(await tasksFound(store, { search: 'Task 12' })).toEqual([]);
      await store.catalogue.reshape([], []);
      expect(await tasksFound(store, { search: 'Task 12' })).toEqual(['12']);
      expect(await listSome(store)).toBe(0);
      expect((await overview(store)).totals).toMatchObject({ failed: 1 });
    });

    it('is found however long its words are and however far back it lies, also while other agents are listed', async () => {
      const store = await open();
      const long = fc.sample(fc.stringMatching(/^[a-z]{9}$/), { numRuns: 900, seed: 1 }).join('');
      const agents = [store, store.forAgent('one'), store.forAgent('two')];
      for (const [at, { traces }] of agents.entries())
        await traces.add([dated({ task: `${at}`, request: long, made: [] }, '2020-01-01T00:00:00Z')]);
      await Promise.all(agents.map((each) => catchUp(each)));
      await store.traces.add(Array.from({ length: 1100 }, (_, at) => traceOf(overcharge(at))));
      for (const [at, each] of agents.entries())
        expect(await tasksFound(each, { search: long })).toEqual([`${at}`]);
    });

    it('follows a run that grows, and has nothing to do after a `learn` that found the same', async () => {
      const store = await open();
      const whole = traceOf(overcharge(5, { reply: 'Farewell.' }));
      await store.traces.add([
        {
          ...whole,
          verdict: undefined,
          trajectory: { ...whole.trajectory, output: '', steps: whole.trajectory.steps.slice(0, 2) },
        },
      ]);
      expect(await tasksFound(store, { search: 'farewell' })).toEqual([]);
      await store.traces.add([whole]);
      expect(await tasksFound(store, { search: 'farewell', state: 'undiagnosed' })).toHaveLength(1);
      await learn(store);
      expect(await tasksFound(store, { state: 'undiagnosed' })).toEqual([]);
      await learn(store);
      expect(await store.catalogue.backlog()).toBe(0);
      expect((await overview(store)).totals).toMatchObject({ failed: 1, unknown: 0 });
    });

    it('keeps a change that came while the run was being listed', async () => {
      const store = await open();
      const [{ id }] = await store.traces.add([traceOf(overcharge(5))]);
      const apply: typeof store.catalogue.apply = async (...given) => {
        await store.traces.judge(id, 'grade', { passed: true, judge: 'person' });
        return store.catalogue.apply(...given);
      };
      await catchUp({ ...store, catalogue: { ...store.catalogue, apply } });
      expect(await tasksFound(store, { outcome: 'passed' })).toHaveLength(1);
    });
  });

  describe('the periods', () => {
    it('are as fine as the span allows, and a range leaves out what is older', async () => {
      const store = await open();
      const ago = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();
      await store.traces.add(
        [30 * 24, 20, 1].map((hours) => dated(overcharge(hours, { passed: hours === 1 }), ago(hours))),
      );
      await catchUp(store);
      expect(await overview(store)).toMatchObject({ grain: 'day', totals: { failed: 2, passed: 1 } });
      const { grain, periods } = await overview(store, { range: '24h' });
      expect([grain, ...periods.map(({ start, passed }) => [start, passed])]).toEqual([
        'hour',
        [`${ago(20).slice(0, 13)}:00:00.000Z`, 0],
        [`${ago(1).slice(0, 13)}:00:00.000Z`, 1],
      ]);
    });

    it('never let undiagnosed failures make a type look rarer', () => {
      expect(typeRate({ passed: 6, failed: 4, 'count t': 1, undiagnosed: 2 }, 't')).toBe(0.2);
      expect(typeRate({ passed: 6, failed: 4, undiagnosed: 4 }, 't')).toBeNull();
      expect(typeRate({ passed: 6 }, 't')).toBe(0);
    });
  });

  it('shows a job as running while any process is at work on it, and adds up settled calls', async () => {
    const { jobs, experiments } = await open();
    const job = await jobs.open('compare', {});
    await experiments.put(job.id, 'plan', { text: '\0' });
    for (const cost of [0.5, 0.25, null]) {
      const charge = { role: cost ? 'actor' : 'user', inputTokens: 3, outputTokens: 2, cost };
      await job.ledger.settle((await job.ledger.reserve(charge, {}))!, charge);
    }
    await job.ledger.reserve({ role: 'actor', inputTokens: 9, outputTokens: 9, cost: 9 }, { maxCost: 100 });
    expect(await experiments.spending()).toEqual([
      { kind: 'compare', calls: 3, inputTokens: 9, outputTokens: 6, cost: 0.75, unpriced: 1 },
    ]);
    const worker = await jobs.join(job.id, 60_000);
    await job.close('unfinished');
    expect(await experiments.list({ limit: 1 })).toMatchObject([{ status: 'running', plan: { text: '\0' } }]);
    await worker?.close('unfinished');
    expect(await experiments.list({ job: job.id })).toMatchObject([{ status: 'unfinished', records: 0 }]);
  });
}
