// The throughput of `run` in one process and on workers, against a model server that takes 2 s a call.
// A task is one call. The last three rows have a server with no delay, and so find where our own costs bind.
// Usage: npm run build && bash scripts/services.sh with npx tsx bench/workers.ts [postgres://…] [Temporal's address]
// It times the whole command. The figures in docs/results.md are one run on an AMD EPYC that also held PostgreSQL and Temporal,
// at priority -15; they fall far lower when it is starved of CPU. In tasks a second:
// - 2 s a call: one worker of 4 slots 1.87, and four 6.52 (320 tasks). One process reached 94.9% of the ideal (3,840 tasks).
// - No delay, 640 tasks at 64: one process 68.6 on SQLite and 35.9 on PostgreSQL, and one worker 16.6.
// A task cost a worker 37 to 66 ms of CPU. It makes 5 writes, or 6 on a worker; each further call adds 2, and a cap 1 to every call.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Started, startedQuietly, stopped } from './processes.js';
import { scratchStores } from './scratch-stores.js';
import { slowModel } from './slow-model.js';

const port = Number(process.env.SERVICES_PORT ?? 25432);
const [postgres = `postgres://postgres@127.0.0.1:${port}/postgres`, temporal = `127.0.0.1:${port + 1}`] =
  process.argv.slice(2);
const main = 'dist/cli/main.js';
const stores = scratchStores(postgres);

interface Load {
  tasks: number;
  callMs: number;
}

const rounded = (value: number): number => Number(value.toPrecision(3));

/** Times the whole command, with its start-up. */
async function timed({ tasks, callMs }: Load, flags: string[]) {
  const file = join(stores.folder, `${randomUUID()}.csv`);
  const rows = Array.from({ length: tasks }, (_, at) => `Say yes for the ${at}th time,Yes\n`);
  writeFileSync(file, `input,expected\n${rows.join('')}`);
  const model = await slowModel(callMs);
  const args = [main, 'run', file, '--method', 'single', '--json', ...model.flags, ...flags];
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, args, { maxBuffer: 1e8 }).finally(
    model.close,
  );
  const seconds = (performance.now() - start) / 1000;
  const { passed, modelCalls } = JSON.parse(stdout);
  if (passed !== tasks || modelCalls !== tasks)
    throw new Error(`Of ${tasks} tasks, ${passed} passed in ${modelCalls} calls.`);
  return {
    tasks,
    seconds: rounded(seconds),
    perSecond: tasks / seconds,
    whileCalling: rounded(model.rate()),
  };
}

async function total(workers: readonly Started[], metric: string): Promise<number> {
  const pages = await Promise.all(workers.map(async ({ url }) => (await fetch(`${url}/metrics`)).text()));
  return pages.reduce((sum, page) => sum + Number(new RegExp(`^${metric} (.*)`, 'm').exec(page)?.[1]), 0);
}

/** The workers are up before the clock starts, as a fleet's are, and have done no job yet. */
async function onWorkers(count: number, slots: number, load: Load) {
  const flags = ['--temporal', temporal, '--task-queue', randomUUID(), '--store', stores.next()];
  const workers: Started[] = [];
  try {
    while (workers.length < count)
      workers.push(
        await startedQuietly(main, 'worker', ...flags, '--slots', `${slots}`, '--port', '0', '--json'),
      );
    const cpuSeconds = () => total(workers, 'process_cpu_seconds_total');
    const before = await cpuSeconds();
    return {
      ...(await timed(load, flags)),
      workerMsPerTask: rounded((1000 * ((await cpuSeconds()) - before)) / load.tasks),
      workerMegabytes: Math.round((await total(workers, 'process_resident_memory_bytes')) / count / 1e6),
    };
  } finally {
    await Promise.all(workers.map(stopped));
  }
}

const inProcess = (store: string, load: Load) => timed(load, ['--store', store, '--concurrency', '64']);
const slow = (tasks: number): Load => ({ tasks, callMs: 2000 });
const instant: Load = { tasks: 640, callMs: 0 };
const rows: Record<string, object> = {};

/** Gives tasks a second. */
async function row(name: string, measured: Promise<{ perSecond: number }>): Promise<number> {
  const { perSecond, ...rest } = await measured;
  rows[name] = { perSecond: rounded(perSecond), ...rest };
  console.error(name, JSON.stringify(rows[name]));
  return perSecond;
}

try {
  const one = await row('1 worker of 4 slots', onWorkers(1, 4, slow(320)));
  const four = await row('4 workers of 4 slots', onWorkers(4, 4, slow(320)));
  const alone = await row('in process at 64, SQLite', inProcess(join(stores.folder, 'slow.db'), slow(3840)));
  await row('no delay: in process at 64, SQLite', inProcess(join(stores.folder, 'instant.db'), instant));
  await row('no delay: in process at 64, PostgreSQL', inProcess(stores.next(), instant));
  await row('no delay: 1 worker of 64 slots', onWorkers(1, 64, instant));
  const [gain, share] = [four / one, alone / (64 / 2)];
  console.table(rows);
  console.log(`4 workers give ${gain.toFixed(2)} times what one gives. The aim: at least 3.4.`);
  console.log(`One process reaches ${(100 * share).toFixed(1)}% of the ideal. The aim: at least 95%.`);
  process.exitCode = gain >= 3.4 && share >= 0.95 ? 0 : 1;
} finally {
  await stores.remove();
}
