import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { experimentView } from '../../src/browse/experiments.js';
import { connectCluster } from '../../src/cluster/index.js';
import { toScope } from '../../src/core/scope.js';
import { run } from '../../src/lab/run/index.js';
import { servedModel, unrepeat } from '../support/cli.js';
import { entriesIn } from '../support/probes.js';
import { scratch, scratchStore } from '../support/scratch.js';
import { asAdministrator, postgresUrl, temporalAddress } from '../support/services.js';
import { obedient, runs } from '../unit/prove/support.js';
import { command, eventually, fleet, type Worker } from './fleet.js';
import { clerk, effectsIn, essence, jobs, office, prepare } from './office.js';

const schema = `workers_${process.pid}`;
const store = `${postgresUrl}?schema=${schema}`;
const { flags, taskQueue, hire, dismiss } = fleet(store);
const connection = Connection.lazy({ address: temporalAddress });
const { workflow } = new Client({ connection });
let workers: Worker[];

beforeAll(async () => {
  workers = await Promise.all([1, 2, 3].map(() => hire(['--slots', '2'])));
});
afterAll(async () => {
  await Promise.all([dismiss(), connection.close()]);
  await asAdministrator(`drop schema ${schema} cascade`);
});

const callsOfEach = () => Promise.all(workers.map(({ metric }) => metric('unrepeat_model_calls_total')));
const rows = (count: number) =>
  Array.from({ length: count }, (_, at) => JSON.stringify({ input: `Say ${at}`, expected: 'Yes' })).join(
    '\n',
  );
const quiz = (agent: string) => ['run', 'quiz.jsonl', '--method', 'single', '--agent', agent, '--json'];
const statusOf = async (job: string) => (await workflow.getHandle(`unrepeat-${job}`).describe()).status.name;

async function jobOf(agent: string): Promise<string> {
  const [{ id }] = await asAdministrator(`select id from ${schema}.jobs where agent = '${agent}'`);
  return id;
}

/** A run whose first four calls are answered, and whose others hang until `mend`. */
async function stuckRun(agent: string) {
  const folder = scratch({ 'quiz.jsonl': rows(12) });
  let isMended = false;
  const model = await servedModel((_, number) => (isMended || number <= 4 ? 'Yes' : 'hang'));
  const args = [...quiz(agent), ...model.flags];
  const first = command(folder, [...args, ...flags]);
  await eventually(() => expect(model.requests).toHaveLength(10));
  const mend = () => {
    isMended = true;
  };
  return { folder, model, args, first, mend };
}

describe('three workers give what one process gives', () => {
  test.each(Object.entries(jobs))('%s', async (kind, job) => {
    const [here, there] = [office(), office()];
    await Promise.all([prepare(kind, join(here, 'store.db'), kind), prepare(kind, store, kind)]);
    const model = await servedModel(clerk);
    const args = [...job, ...model.flags, '--agent', kind, '--concurrency', '6', '--json'];
    const alone = await unrepeat(here, [...args, '--store', 'store.db']);
    const before = await callsOfEach();
    const shared = await unrepeat(there, [...args, ...flags]);

    expect([alone.status, shared.status], shared.stderr).toEqual([0, 0]);
    expect(essence(shared.json)).toEqual(essence(alone.json));
    expect(effectsIn(there)).toEqual(effectsIn(here));
    expect([alone.json.modelCalls, shared.json.modelCalls]).toEqual(Array(2).fill(model.requests.length / 2));
    expect((await callsOfEach()).map((calls, at) => calls > before[at]!)).toEqual([true, true, true]);
    if (kind !== 'compare') return;
    const view = await experimentView(await scratchStore({ location: store, agent: kind }), shared.json.job);
    expect(view).toMatchObject({ status: 'finished', summary: { counted: shared.json.counted } });
    expect(shared.json).toMatchObject(JSON.parse(JSON.stringify(view.summary)));
  });

  test('learn with no model, on recorded runs', async () => {
    const args = ['learn', resolve('examples/house-rules/runs.jsonl'), '--agent', 'detectors', '--json'];
    const [alone, shared] = await Promise.all([
      unrepeat(scratch(), args),
      unrepeat(scratch(), [...args, ...flags]),
    ]);
    expect(alone.json.lessons.length).toBeGreaterThan(5);
    expect(essence(shared.json)).toEqual(essence(alone.json));
  });

  test('prove by replay, and its gate', async () => {
    const model = await servedModel(
      ({ messages }) => obedient({ messages: [{ role: 'user', text: messages[1].content }] }) as never,
    );
    async function proofs(location: string, more: string[]) {
      const [folder, own] = [scratch(), ['--agent', 'replay', '--store', location, '--json']];
      const { traces } = await scratchStore({ location, agent: 'replay' });
      await traces.add(runs(0, 4, false));
      const [{ type }] = (await unrepeat(folder, ['learn', ...own])).json.lessons;
      await unrepeat(folder, ['export', '--type', type, '--out', 'set.jsonl', ...own]);
      await traces.add(runs(10, 12, false));
      const prove = (...args: string[]) =>
        unrepeat(folder, ['prove', ...args, ...model.flags, ...own, ...more]);
      const [gate, replay] = [await prove('--regressions', 'set.jsonl'), await prove()];
      return { status: gate.status, gate: essence(gate.json), replay: essence(replay.json) };
    }
    const [alone, shared] = await Promise.all([
      proofs(join(scratch(), 'store.db'), []),
      proofs(store, flags),
    ]);
    expect(alone).toMatchObject({ status: 3, replay: { results: [{ proof: { decision: 'helps' } }] } });
    expect(shared).toEqual(alone);
  });
});

test("history, logs and metrics hold none of users' text, even from a unit that fails", async () => {
  const folder = scratch({
    'agent.mjs': `export const tasks = [{ id: 'morwenna', input: 'Greet Morwenna', expected: 'Morwenna' }];
      export default () => 'Hello, Morwenna';`,
  });
  const failed = await unrepeat(folder, ['run', 'agent.mjs', '--agent', 'morwenna', ...flags]);
  expect([failed.status, failed.stderr]).toEqual([
    2,
    expect.stringMatching(/On the worker at .* needs a model/),
  ]);

  const texts = workers.map(({ said }) => said());
  for (const { url } of workers) texts.push(await (await fetch(`${url}/metrics`)).text());
  for (const { id } of await asAdministrator(`select id from ${schema}.jobs`)) {
    const history = await workflow
      .getHandle(`unrepeat-${id}`)
      .fetchHistory()
      .catch(() => undefined);
    texts.push(JSON.stringify(history ?? null, (key, value) => (key === 'data' ? atob(value) : value)));
  }
  expect(texts.join()).toMatch(/\\"unit\\":\\"attempt\\"/);
  expect(texts.join()).not.toMatch(/morwenna|invoice|needs a model|postgres:/i);
  const entries = workers.flatMap(({ said }) => entriesIn(said()));
  expect(entries).toContainEqual(
    expect.objectContaining({ level: 'error', unit: 'attempt', error: 'UsageError' }),
  );
});

test('a long job goes on in new runs, so no history grows past its bound', async () => {
  const model = await servedModel(() => 'Yes');
  const cluster = await connectCluster({ address: temporalAddress, taskQueue, mostEvents: 60 });
  onTestFinished(cluster.close);
  const tasks = join(scratch({ 'quiz.jsonl': rows(40) }), 'quiz.jsonl');
  const settings = { tasks, method: 'single', trials: 1, recall: 'none', concurrency: 4, cluster } as const;
  const own = await scratchStore({ location: store, agent: 'long' });
  const report = await run(own, { ...settings, model: 'compatible:test', baseUrl: model.url }, toScope());

  expect([report.passed, model.requests.length]).toEqual([40, 40]);
  const { historyLength, raw } = await workflow.getHandle(`unrepeat-${report.job}`).describe();
  expect(historyLength).toBeLessThan(100);
  expect(raw.workflowExecutionInfo?.firstRunId).not.toBe(raw.workflowExecutionInfo?.execution?.runId);
  expect(await asAdministrator(`select * from ${schema}.handovers where job = '${report.job}'`)).toEqual([]);
});

test("a unit's input and result may be larger than Temporal allows a payload", async () => {
  const id = 'long name '.repeat(250_000).trim();
  const folder = scratch({ 'quiz.jsonl': JSON.stringify({ id, input: 'Say it', expected: 'Yes' }) });
  const model = await servedModel(() => 'Yes');
  const { json } = await unrepeat(folder, [...quiz('large'), ...model.flags, ...flags]);
  expect([json.passed, json.results[0].task === id]).toEqual([1, true]);
  expect((await workflow.getHandle(`unrepeat-${json.job}`).describe()).historySize).toBeLessThan(20_000);
});

describe('cancellation', () => {
  test('Ctrl-C stops the workers and reports what is done, and one process can finish the job', async () => {
    const { folder, model, args, first, mend } = await stuckRun('interrupted');
    first.child.kill('SIGINT');
    const { status, json } = await first.ended;
    expect([status, json.passed, json.errors, json.stopped]).toEqual([130, 4, 8, 'Interrupted.']);
    expect(await statusOf(json.job)).toBe('CANCELLED');
    expect(await Promise.all(workers.map(({ metric }) => metric('unrepeat_slots_busy')))).toEqual([0, 0, 0]);
    expect(model.requests).toHaveLength(10);

    mend();
    expect((await unrepeat(folder, [...args, '--store', store])).json).toMatchObject({
      passed: 12,
      modelCalls: 8,
    });
  });

  test('a workflow that is cancelled from outside ends its command', async () => {
    const { first } = await stuckRun('outside');
    await workflow.getHandle(`unrepeat-${await jobOf('outside')}`).cancel();
    expect(await first.ended).toMatchObject({
      status: 1,
      json: { error: expect.stringMatching(/terminated in Temporal/) },
    });
  });

  test('a job has one command, stays with its workers when that dies, and takes a new cap', async () => {
    const { folder, args, first, mend } = await stuckRun('orphan');
    expect((await unrepeat(folder, [...args, ...flags])).stderr).toMatch(/already running in process/);
    first.child.kill('SIGKILL');
    await first.ended;
    expect((await unrepeat(folder, [...args, '--store', store])).stderr).toMatch(/running on workers/);

    mend();
    const { json } = await unrepeat(folder, [...args, ...flags, '--max-tokens', '100']);
    expect(json).toMatchObject({
      passed: 4,
      modelCalls: 0,
      stopped: expect.stringMatching(/--max-tokens 100/),
    });
  });
});

describe('limits hold across workers', () => {
  test('--rate-limit, and a wait that one of them was told', async () => {
    const arrivals: number[] = [];
    const model = await servedModel((_, number) => {
      arrivals.push(Date.now());
      return number === 8 ? { status: 429, headers: { 'retry-after': '3' } } : 'Yes';
    });
    const args = [...quiz('paced'), ...model.flags, ...flags, '--rate-limit', '100'];
    const from = Date.now();
    const { json, stderr } = await unrepeat(scratch({ 'quiz.jsonl': rows(14) }), args);
    expect([json.passed, stderr]).toEqual([14, expect.stringMatching(/rate limited.*in 3 s/)]);
    // A busy machine can make a call late, but never early. Up to three may have set off before the hold.
    expect(arrivals.filter((at, number) => at < from + number * 600)).toEqual([]);
    expect(arrivals[11]! - arrivals[7]!).toBeGreaterThanOrEqual(3000);
  });

  test('a spent quota on one stops them all', async () => {
    const quota = { status: 429, body: { error: { message: 'insufficient_quota' } } };
    const model = await servedModel((_, number) => (number === 1 ? quota : 'Yes'));
    const args = [...quiz('quota'), ...model.flags, ...flags, '--concurrency', '1'];
    const { json } = await unrepeat(scratch({ 'quiz.jsonl': rows(12) }), args);
    expect([json.errors, model.requests.length, json.stopped]).toEqual([
      12,
      1,
      expect.stringMatching(/quota/),
    ]);
  });
});

describe('a worker', () => {
  test('runs an agent as it is now, and refuses tasks that differ from the command’s', async () => {
    const folder = scratch();
    async function runOf(input: string, output: string) {
      const tasks = `export const tasks = [{ input: ${input}, expected: 'Yes' }];`;
      writeFileSync(join(folder, 'agent.mjs'), `${tasks} export default () => '${output}';`);
      return unrepeat(folder, [
        'run',
        'agent.mjs',
        '--method',
        'single',
        '--agent',
        'edits',
        '--json',
        ...flags,
      ]);
    }
    expect((await runOf("'Say it'", 'No')).json.passed).toBe(0);
    expect((await runOf("'Say it'", 'Yes')).json.passed).toBe(1);
    expect((await runOf("'Say ' + process.pid", 'Yes')).json.error).toMatch(
      /differ from those that the command read/,
    );
  });

  test('with another store says so', async () => {
    const args = [...quiz('elsewhere'), '--actor', 'command:true', ...flags, '--store', 'other.db'];
    const { json } = await unrepeat(scratch({ 'quiz.jsonl': rows(1) }), args);
    expect(json.error).toMatch(/did not find this job.*same --store/);
  });
});
