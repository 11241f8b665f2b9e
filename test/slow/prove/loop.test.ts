import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../../src/core/random.js';
import type { Trace } from '../../../src/core/trial.js';
import { learn } from '../../../src/learn/index.js';
import { setStatus } from '../../../src/lessons/editing/set-status.js';
import { scriptedModel } from '../../../src/platform/models/scripted.js';
import { gate } from '../../../src/prove/gate/index.js';
import { regressionLines } from '../../../src/prove/gate/regression-set.js';
import { prove } from '../../../src/prove/index.js';
import { timeline } from '../../../src/prove/live/timeline.js';
import { periodsOf, returnOf } from '../../../src/prove/periods.js';
import { servedModel, unrepeat } from '../../support/cli.js';
import { collect, scratch } from '../../support/scratch.js';
import { scratchServer } from '../../support/serving.js';
import { lab } from '../../unit/lab/compare/support.js';
import { obedient, runs, taught } from '../../unit/prove/support.js';

const inYear =
  (year: number) =>
  (trace: Trace): Trace => ({
    ...trace,
    trajectory: {
      ...trace.trajectory,
      steps: trace.trajectory.steps.map((step) => ({ ...step, at: `${year}-01-01T00:00:00.000Z` })),
    },
  });

describe('a type that returns', () => {
  const isBack = (rates: number[], seed = 1) => {
    const random = seededRandom(seed);
    const all = rates.flatMap((rate, part) =>
      Array.from({ length: 120 }, (_, at) => ({
        at: `${part}-${1000 + at}`,
        task: `${part}-${at}`,
        types: random() < rate ? ['t'] : [],
      })),
    );
    return returnOf('t', periodsOf(all), 1)?.since;
  };

  it('is flagged, unlike one that is steady, new, gone, or fixed once more', () => {
    expect(isBack([0.4, 0.02, 0.4])).toBe('2-1000');
    for (const rates of [
      [0.02, 0.02, 0.4],
      [0.4, 0.02, 0.02],
      [0.5, 0, 0.5, 0],
    ])
      expect(isBack(rates)).toBeUndefined();
    expect(Array.from({ length: 20 }, (_, seed) => isBack([0.3, 0.3, 0.3], seed)).filter(Boolean)).toEqual(
      [],
    );
  });

  it('shows with the moment when its lesson went live, in the API too, and fails a proof', async () => {
    const location = join(scratch(), 'store.db');
    const { store, id, type } = await taught({ location });
    await store.traces.add(runs(10, 8, false).map(inYear(2001)));
    await setStatus(store, [id], 'active');
    await store.traces.add([
      ...runs(30, 12, true).map(inYear(2101)),
      ...runs(50, 12, false).map(inYear(2102)),
    ]);
    expect((await timeline(store)).types[0]?.back).toBeUndefined();
    await learn(store);
    const { back, results } = await prove(store, { model: scriptedModel(obedient) });
    expect(back).toMatchObject([{ type, reason: expect.stringContaining('12 of 12 tasks since 2102') }]);

    const { url } = await scratchServer({ memory: { store: location } });
    const get = async (path: string) => (await fetch(`${url}/api/${path}`)).json();
    expect((await get('trends')).types).toMatchObject([
      { id: type, rates: [1, 0, 1], events: [{ lesson: id, event: 'live' }] },
    ]);
    expect((await get(`proofs?lesson=${id}`)).proofs).toMatchObject([
      { id: results[0]?.proof?.id, decision: 'helps', stale: [] },
    ]);
    expect((await get('lessons')).lessons).toMatchObject([{ status: 'proven', proof: { way: 'replay' } }]);
    expect(await get('effects')).toMatchObject({ lessons: [], checks: [{ id, stopped: 0 }] });
    const pinned = await fetch(`${url}/api/lessons/${id}`, { method: 'PATCH', body: '{"pinned":true}' });
    expect(await pinned.json()).toMatchObject({ status: 'proven', pinned: true });
  });

  it('is reported where a proven lesson no longer keeps it down', async () => {
    const { store, id, type } = await taught();
    await store.traces.add(runs(10, 9, false));
    expect((await prove(store, { model: scriptedModel(obedient) })).back).toEqual([]);
    const deaf = scriptedModel(
      ({ messages }) =>
        obedient({ messages: [{ role: 'user', text: `${messages[1]?.text.split('</advice>').at(-1)}` }] }),
      { name: 'deaf' },
    );
    expect((await prove(store, { model: deaf })).back).toMatchObject([
      { type, reason: expect.stringContaining(`${id} it is in 9 of 9`) },
    ]);
  });
});

describe('the gate', () => {
  it('exits with 0 while the lesson holds, and with 3 without it, on a fresh store', async () => {
    const folder = scratch();
    const { store, id, type } = await taught({ location: join(folder, '.unrepeat/store.db') });
    await store.traces.add(runs(20, 2, true));
    await setStatus(store, [id], 'active');
    await unrepeat(folder, ['export', '--type', type, '--out', 'set.jsonl']);
    const lines = readFileSync(join(folder, 'set.jsonl'), 'utf8');
    expect(lines.trim().split('\n')).toHaveLength(4);
    writeFileSync(join(folder, 'set.jsonl'), `\uFEFF${lines.replaceAll('\n', '\r\n\r\n')}`);

    const { flags } = await servedModel(
      ({ messages }) => obedient({ messages: [{ role: 'user', text: messages[1].content }] }) as never,
    );
    const args = ['prove', '--regressions', 'set.jsonl', ...flags];
    const [held, lost] = await Promise.all([
      unrepeat(folder, args),
      unrepeat(folder, [...args, '--store', 'empty.db']),
    ]);
    expect([held.status, lost.status]).toEqual([0, 3]);
    expect(lost.stdout).toMatch(/Back: send_invoice rejected.*wrong again in\s+4\s+of\s+4/s);
  });

  it("takes a new prompt, or the user's own agent, and never passes on what it could not check", async () => {
    const { store, type } = await taught();
    const set = (await collect(await regressionLines(store, [type]))).join('');
    const folder = scratch({
      'set.jsonl': set,
      'cut.jsonl': set.slice(0, -50),
      'plain.jsonl': set.replaceAll('mistake ', ''),
    });
    const regressions = [join(folder, 'set.jsonl')];
    const model = scriptedModel(({ messages: [system, user] }) =>
      obedient({ messages: [{ role: 'user', text: `${system?.text}</advice>${user?.text}` }] }),
    );
    expect((await gate(store, { regressions, model })).back).toHaveLength(1);
    expect((await gate(store, { regressions, model, instructions: 'Use INV-.' })).back).toEqual([]);
    expect((await gate(store, { regressions, model, instructions: 'Use BILL-.' })).back).toHaveLength(1);
    const elsewhere = scriptedModel(() => ({ calls: [{ name: 'delete_invoice', arguments: {} }] }));
    expect(await gate(store, { regressions, model: elsewhere })).toMatchObject({
      types: [{ repeated: [] }],
      back: [{ type }],
    });
    await expect(gate(store, { regressions: [join(folder, 'cut.jsonl')], model })).rejects.toThrow(/line 4/);
    await expect(gate(store, { regressions: [join(folder, 'plain.jsonl')], model })).rejects.toThrow(
      /no failures to test/,
    );

    const [old] = runs(0, 1, false);
    const own = (input: string) =>
      lab({ tasks: [{ input, expected: 'Sent' }], agent: () => old!.trajectory });
    const same = await gate(store, { regressions, tasks: (await own('Send invoice 1000.')).tasks });
    expect(same.types).toMatchObject([{ failures: 4, tried: 1, repeated: ['1'] }]);
    await expect(gate(store, { regressions, tasks: (await own('Other')).tasks })).rejects.toThrow(
      /cannot be checked/,
    );
  });
});
