import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { unrepeat } from '../support/cli.js';
import { readiness } from '../support/probes.js';
import { scratch } from '../support/scratch.js';
import { crashPostgres, scratchPostgres, services } from '../support/services.js';
import { dump } from '../support/upkeep-suite.js';
import { command, deferred, eventually, fleet, type Worker } from './fleet.js';
import { effectsIn, essence, jobs, office, prepare, recordsIn } from './office.js';
import { faults, unreliableModel } from './unreliable-model.js';

type Case = Awaited<ReturnType<typeof withBaseline>>;

/** Long enough that a busy machine is not taken for a fault, which would repeat the calls in flight. */
const patience = ['--retries', '1000', '--timeout', '20', '--worker-timeout', '15s'];

/** `learn` also says what one command read and changed, and the cap makes it take two. */
const outcomeOf = (report: object) => essence(report, 'read', 'change', 'spent');
const chargedCalls = ({ spent }) => Object.values(spent).reduce((sum, { calls }) => sum + calls, 0);

/** A job, with what it gives in one process and another store when nothing goes wrong. */
async function withBaseline([kind, job]: [string, string[]], calmStore: string) {
  const [here, folder] = [office(), office()];
  const [calm, model] = [await unreliableModel(), await unreliableModel([...faults])];
  const args = [...job, '--agent', kind, '--concurrency', '3', '--json'];
  const { json } = await unrepeat(here, [...args, ...calm.flags, '--store', calmStore]);
  return {
    kind,
    folder,
    model,
    args: [...args, ...model.flags, ...patience],
    tokens: calm.tokens,
    cap: Math.floor(0.9 * calm.tokens),
    // The try that stalls is charged too, since a provider bills it.
    charged: chargedCalls(json) + 1,
    expected: { report: outcomeOf(json), calls: calm.answered.sort(), effects: effectsIn(here) },
  };
}

/** Lets each job have that share of its tokens, and returns when each is asking for more. */
async function advance(all: Case[], share: number) {
  for (const { model, tokens } of all) {
    model.open = share * tokens;
    model.waiting.clear();
  }
  const notThere = () => all.filter(({ model }) => model.waiting.size === 0).map(({ kind }) => kind);
  await eventually(() => expect(notThere()).toEqual([]));
}

/** Every reply that was given, and the side effect that it asked for. */
async function expectJournalled(all: Case[], worker: Worker, store: string) {
  const answered = all.flatMap(({ model }) => model.answered).length;
  expect(await worker.metric(/^unrepeat_model_calls_total.*source="model"/)).toBe(answered);
  for (const { folder, model } of all) expect(effectsIn(folder)).toHaveLength(model.toolCalls);
  expect((await dump(store)).journal!.filter((row) => JSON.parse(row).body === null)).toEqual([]);
}

/** Every job gets a reply, which it has paid for, while it has nowhere to journal it. */
async function loseTheStore(all: Case[], workers: Worker[]) {
  const { promise: delay, resolve: release } = deferred();
  const before = all.map(({ model }) => Object.assign(model, { delay, open: Infinity }).answered.length);
  await eventually(() =>
    expect(all.every(({ model }, at) => model.answered.length > before[at]!)).toBe(true),
  );
  try {
    await crashPostgres('halt');
    release();
    for (const answer of await Promise.all(workers.map(({ url }) => readiness(url))))
      expect(answer).toEqual({ code: 503, status: 'unready', away: expect.arrayContaining(['store']) });
  } finally {
    await services('start', 'postgres');
  }
}

test('every kind of job comes through a killed worker, a killed command, a crash of PostgreSQL, a bad model server and a cap', async () => {
  const [store, calmStore] = [scratchPostgres(), join(scratch(), 'store.db')];
  const { flags, hire, dismiss } = fleet(store);
  onTestFinished(dismiss);
  for (const kind of Object.keys(jobs))
    await Promise.all([calmStore, store].map((one) => prepare(kind, one, kind)));
  const [doomed, all] = await Promise.all([
    hire(['--slots', '12']),
    Promise.all(Object.entries(jobs).map((job) => withBaseline(job, calmStore))),
  ]);
  const startAll = () =>
    all.map(({ folder, args, cap }) => command(folder, [...args, ...flags, '--max-tokens', `${cap}`]));

  // Each job is in the middle of a unit on the worker that dies. None is in a side effect, which is another test.
  const arrived = advance(all, 0.2);
  const orphaning = startAll();
  await arrived;
  const workers = await Promise.all([hire(['--slots', '8']), hire(['--slots', '8'])]);
  await eventually(() => expectJournalled(all, doomed, store));
  doomed.child.kill('SIGKILL');
  await doomed.ended;
  await advance(all, 0.4);

  // The work goes on with no command, and the same command finds it again.
  for (const { child } of orphaning) child.kill('SIGKILL');
  await Promise.all(orphaning.map(({ ended }) => ended));
  await advance(all, 0.6);
  const following = startAll();
  for (const { said } of following) await eventually(() => expect(said()).toContain('follows its progress'));

  await loseTheStore(all, workers);

  for (const [at, { kind, folder, model, args, cap, charged, expected }] of all.entries()) {
    const capped = await following[at]!.ended;
    expect(capped.json.stopped, `${kind}: ${capped.stderr}`).toContain(`--max-tokens ${cap}`);
    expect(model.tokens, kind).toBeLessThanOrEqual(cap);
    expect(model.tokens, kind).toBeGreaterThan(0.8 * cap);

    const ended = await unrepeat(folder, [...args, ...flags]);
    expect([ended.status, model.faultsLeft], `${kind}: ${ended.stderr}`).toEqual([0, []]);
    const found = { report: outcomeOf(ended.json), calls: model.answered.sort(), effects: effectsIn(folder) };
    expect(found, kind).toEqual(expected);
    expect(chargedCalls(ended.json), kind).toBe(charged);
  }
  expect(await recordsIn(store)).toEqual(await recordsIn(calmStore));
  for (const { url } of workers) await eventually(async () => expect((await readiness(url)).code).toBe(200));
}, 600_000);
