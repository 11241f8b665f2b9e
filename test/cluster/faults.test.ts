import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { servedModel, unrepeat } from '../support/cli.js';
import type { Body, ServerReply } from '../support/model-server.js';
import { scratchPostgres, services } from '../support/services.js';
import { command, eventually, fleet } from './fleet.js';
import { clerk, effectsIn, essence, jobs, office, prepare } from './office.js';

const faults: ServerReply[] = [
  { status: 429, headers: { 'retry-after': '1' } },
  { status: 500 },
  { status: 200, body: '<html>\u0000garbage' },
  'cut',
  'drop',
  'stall',
];

/**
 * Gives each fault once, to requests that it has not seen before. Past `open` answers it turns every request
 * away, which keeps a job where it is for as long as a test needs.
 */
async function unreliableModel(faultsLeft: ServerReply[] = []) {
  const state = {
    open: Infinity,
    answered: [] as string[],
    waiting: new Set<string>(),
    tokens: 0,
    faultsLeft,
  };
  const seen = new Set<string>();
  const { flags } = await servedModel(async (body: Body) => {
    const [request, reply] = [JSON.stringify(body), await clerk(body)];
    const isNew = !seen.has(request);
    seen.add(request);
    if (state.answered.length >= state.open) {
      state.waiting.add(request);
      return { status: 503, headers: { 'retry-after-ms': '500' } };
    }
    const fault = isNew && seen.size % 4 === 0 ? faultsLeft.shift() : undefined;
    if (fault) return fault;
    state.answered.push(request);
    state.tokens += 10 + body.max_tokens;
    return reply;
  });
  return Object.assign(state, { flags });
}

/** A job that is set up for a store, with what it gives in one process when nothing goes wrong. */
async function withBaseline([kind, job]: [string, string[]], store: string) {
  const [here, folder] = [office(), office()];
  await Promise.all([prepare(kind, join(here, 'store.db'), kind), prepare(kind, store, kind)]);
  const [calm, model] = [await unreliableModel(), await unreliableModel([...faults])];
  const args = [...job, '--agent', kind, '--concurrency', '3', '--json'];
  const { json } = await unrepeat(here, [...args, ...calm.flags, '--store', 'store.db']);
  return {
    kind,
    folder,
    model,
    args: [...args, ...model.flags, '--retries', '1000', '--timeout', '8', '--worker-timeout', '8s'],
    cap: Math.floor(calm.tokens * (kind === 'run' ? 0.9 : 10)),
    expected: { report: essence(json), calls: calm.answered.sort(), effects: effectsIn(here) },
  };
}

test('every kind of job comes through a killed worker, a killed command, a crash of PostgreSQL and a bad model server', async () => {
  const store = scratchPostgres();
  const { flags, hire, dismiss } = fleet(store);
  onTestFinished(dismiss);
  const doomed = await hire(['--slots', '12']);
  const all = await Promise.all(Object.entries(jobs).map((job) => withBaseline(job, store)));
  const startAll = () =>
    all.map(({ folder, args, cap }) => command(folder, [...args, ...flags, '--max-tokens', `${cap}`]));

  function openUpTo(share: number) {
    for (const { model, expected } of all) {
      model.open = share * expected.calls.length;
      model.waiting.clear();
    }
  }
  const allWaiting = () =>
    eventually(() => expect(all.filter(({ model }) => model.waiting.size === 0)).toEqual([]));

  // Each job has a call in flight on the worker that dies. None is in a side effect, which is another test.
  openUpTo(0.2);
  const orphaning = startAll();
  await allWaiting();
  await eventually(async () => {
    const waiting = all.reduce((sum, { model }) => sum + model.waiting.size, 0);
    expect(await doomed.metric('unrepeat_slots_busy')).toBe(waiting);
  });
  await Promise.all([hire(['--slots', '8']), hire(['--slots', '8'])]);
  doomed.child.kill('SIGKILL');
  await doomed.ended;
  openUpTo(0.4);
  await allWaiting();

  // The work goes on with no command, and the same command finds it again.
  for (const { child } of orphaning) child.kill('SIGKILL');
  await Promise.all(orphaning.map(({ ended }) => ended));
  openUpTo(0.6);
  await allWaiting();
  const following = startAll();
  for (const { said } of following) await eventually(() => expect(said()).toContain('Following it.'));

  openUpTo(Infinity);
  await eventually(() =>
    expect(all.some(({ model, expected }) => model.answered.length > 0.65 * expected.calls.length)).toBe(
      true,
    ),
  );
  await services('restart', 'postgres');

  for (const [at, { kind, folder, model, args, cap, expected }] of all.entries()) {
    let ended = await following[at]!.ended;
    expect(model.tokens, kind).toBeLessThanOrEqual(cap);
    if (kind === 'run') {
      expect([ended.status, ended.json.stopped]).toEqual([1, expect.stringContaining(`--max-tokens ${cap}`)]);
      expect(model.tokens).toBeGreaterThan(0.95 * cap);
      ended = await unrepeat(folder, [...args, ...flags]);
    }
    expect([ended.status, model.faultsLeft], `${kind}: ${ended.stderr}`).toEqual([0, []]);
    const found = { report: essence(ended.json), calls: model.answered.sort(), effects: effectsIn(folder) };
    expect(found, kind).toEqual(expected);
  }
}, 400_000);
