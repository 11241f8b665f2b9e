// Each of the UI's requests, over HTTP, with some runs stored and with ten times as many.
// Run: npm run build && npx tsx bench/views.ts [runs = 10000] [postgres://…]
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Listing } from '../src/core/catalogue.js';
import { startServer } from '../src/server/index.js';
import { busyStore } from './busy-store.js';
import { scratchStores } from './scratch-stores.js';

const sizes = [1, 10].map((factor) => factor * Number(process.argv[2] ?? 10_000));
const rounds = 21;
const limits = { ratio: 3, ms: 200 };
const check = { tool: 'refund_order', stopWhen: 'args.cents > 8000' };
/** It is only estimated, so nothing is written there. */
const model = `batch:${join(tmpdir(), 'unrepeat-bench')}`;

async function get(url: string, body?: object) {
  const response = await fetch(url, body && { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  return JSON.parse(await response.text());
}

/** For work that is done behind the page. */
async function secondsFor(url: string): Promise<number> {
  const began = performance.now();
  while (!(await get(url)).isCurrent) await sleep(100);
  return (performance.now() - began) / 1000;
}

/** A page shows these when they come. They read many runs, so what is held to the limit is the wait of other requests. */
const onRequest: Record<string, [path: string, body: object]> = {
  "the check editor's tools": ['checks/tools', {}],
  'a back-test on a sample': ['checks/try', check],
  'a back-test on every run': ['checks/try', { ...check, isWhole: true }],
  "learning's estimate": ['learning/estimate', { model }],
  projects: ['projects', {}],
};

/** How long some work takes, and the longest that a request waits while it goes on. */
async function beside(url: string, work: Promise<unknown>): Promise<{ took: number; worst: number }> {
  const began = performance.now();
  const ended = work.then(() => true);
  let worst = 0;
  do worst = Math.max(worst, (await timed(() => fetch(url).then((answer) => answer.text()))).wall);
  while (!(await Promise.race([ended, sleep(20)])));
  return { took: performance.now() - began, worst };
}

async function served(store: string, runs: number) {
  const { importing, indexing } = await busyStore(store, runs);
  const server = await startServer({
    host: '127.0.0.1',
    port: 0,
    maxBody: 2 ** 20,
    memory: { store },
    learning: { model, maxTokens: 1 },
    emit: console.error,
  });
  const views = `${server.url}/api/views`;
  const behind = [await secondsFor(`${views}/analysis`), await secondsFor(`${views}/findings`)];
  const seconds = [importing, indexing, ...behind].map((one) => one.toFixed(1));
  console.log(
    `${runs} runs: stored in ${seconds[0]} s, indexed in ${seconds[1]} s, analysed in ${seconds[2]} s, read for findings in ${seconds[3]} s`,
  );
  for (const [name, [path, body]] of Object.entries(onRequest)) {
    const { took, worst } = await beside(`${server.url}/healthz`, get(`${views}/${path}`, body));
    console.log(
      `  ${name}: ${(took / 1000).toFixed(1)} s, and the slowest request meanwhile took ${worst.toFixed(0)} ms`,
    );
    if (worst > limits.ms) process.exitCode = 1;
  }
  return { ...server, requests: await requestsOf(server.url) };
}

async function requestsOf(url: string): Promise<Record<string, () => Promise<unknown>>> {
  const view = (path: string) => () => get(`${url}/api/views/${path}`);
  const { runs, next } = await view('trajectories?outcome=failed')();
  const { id, counterpart } = await view(`trajectories/${runs[0].id}`)();
  const [{ job }] = await view('experiments')();
  const { types } = await view('status')();
  let passed = false;
  return {
    status: view('status'),
    overview: view('overview'),
    'overview, 7 days': view('overview?range=7d'),
    'what to fix': view('fixes'),
    analysis: view('analysis'),
    findings: view('findings'),
    'failure type': view('types/type-0'),
    trajectories: view('trajectories'),
    'the next page': view(`trajectories?outcome=failed&before=${next}`),
    'three filters': view('trajectories?type=type-30&model=model-1&tag=shop-2'),
    'filters that none meets': view('trajectories?outcome=passed&type=type-0'),
    'search, common words': view('trajectories?search=refund+broken'),
    'search, a rare word': view('trajectories?search=refund+100123'),
    'search, words never together': view('trajectories?search=saddle+helmet'),
    'search, a task': view(`trajectories?search=task+${runs[0].task}`),
    'search, an id': view(`trajectories?search=${id.slice(0, 10)}`),
    "search, a type's name": view(`trajectories?search=${encodeURIComponent(types[0].name)}`),
    'excerpts for a page': view(`excerpts?terms=refund&ids=${runs.map((run: Listing) => run.id).join('+')}`),
    trajectory: view(`trajectories/${id}`),
    'side by side': view(`trajectories/${id}/pair?beside=${counterpart}`),
    lessons: view('lessons'),
    lesson: view('lessons/lesson-0'),
    'trying a request': () => get(`${url}/api/views/try`, { request: 'Refund my broken saddle.' }),
    'models and jobs': view('jobs'),
    "a lesson's proof": view('proofs/lesson-0'),
    'failures to settle': view('to-settle'),
    agents: view('agents'),
    'held calls': () => get(`${url}/api/approvals`),
    experiments: view('experiments'),
    experiment: view(`experiments/${job}`),
    'a verdict, then the overview': () => {
      passed = !passed;
      return get(`${url}/api/trajectories/${id}/label`, { passed }).then(view('overview'));
    },
  };
}

/** Of this process, which holds the client, the server and SQLite, but not PostgreSQL. */
function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function timed(request?: () => Promise<unknown>): Promise<{ wall: number; cpu: number }> {
  const [wall, cpu] = [performance.now(), cpuMs()];
  await request?.();
  return { wall: performance.now() - wall, cpu: cpuMs() - cpu };
}

const median = (all: number[]): number => all.sort((a, b) => a - b)[all.length >> 1] ?? 0;

const stores = scratchStores(process.argv[3]);
const servers: Awaited<ReturnType<typeof served>>[] = [];
try {
  for (const runs of sizes) servers.push(await served(stores.next(), runs));
  const table: Record<string, object> = {};
  for (const name of Object.keys(servers[0]?.requests ?? {})) {
    const times = servers.map((): Awaited<ReturnType<typeof timed>>[] => []);
    // The two stores take turns, so that other work on the machine slows both alike.
    for (let round = 0; round < rounds; round++)
      for (const [at, { requests }] of servers.entries()) times[at]?.push(await timed(requests[name]));
    // Waiting for a busy core adds the same to both, which flatters their ratio. CPU time leaves that out.
    const columns = (['wall', 'cpu'] as const).flatMap((clock) => {
      const [few = 0, many = 0] = times.map((all) => median(all.map((time) => time[clock])));
      if (many / few > limits.ratio || many > limits.ms) process.exitCode = 1;
      const figures = {
        [`${clock} ms, few`]: few,
        [`${clock} ms, many`]: many,
        [`${clock} ratio`]: many / few,
      };
      return Object.entries(figures).map(([column, value]) => [column, Number(value.toFixed(1))]);
    });
    table[name] = Object.fromEntries(columns);
  }
  console.table(table);
} finally {
  for (const server of servers) await server.close();
  await stores.remove();
}
