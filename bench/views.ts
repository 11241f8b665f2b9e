// Each of the UI's requests, over HTTP, with some runs stored and with ten times as many.
// Run: npm run build && npx tsx bench/views.ts [RUNS]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startServer } from '../src/server/index.js';
import { busyStore } from './busy-store.js';

const sizes = [1, 10].map((factor) => factor * Number(process.argv[2] ?? 10_000));
const rounds = 21;
const limits = { ratio: 3, ms: 200 };

async function get(url: string, body?: object) {
  const response = await fetch(url, body && { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  return JSON.parse(await response.text());
}

async function served(folder: string, runs: number) {
  const store = join(folder, `${runs}.db`);
  const { importing, indexing } = await busyStore(store, runs);
  const server = await startServer({
    host: '127.0.0.1',
    port: 0,
    maxBody: 2 ** 20,
    memory: { store },
    learning: {},
    emit: console.error,
  });
  const views = `${server.url}/api/views`;
  const began = performance.now();
  while (!(await get(`${views}/analysis`)).isCurrent) await sleep(100);
  const seconds = [importing, indexing, (performance.now() - began) / 1000].map((one) => one.toFixed(1));
  console.log(
    `${runs} runs: stored in ${seconds[0]} s, indexed in ${seconds[1]} s, analysed in ${seconds[2]} s`,
  );
  return { ...server, requests: await requestsOf(server.url) };
}

async function requestsOf(url: string): Promise<Record<string, () => Promise<unknown>>> {
  const view = (path: string) => () => get(`${url}/api/views/${path}`);
  const { runs, next } = await view('trajectories?outcome=failed')();
  const { id, counterpart } = await view(`trajectories/${runs[0].id}`)();
  const [{ job }] = await view('experiments')();
  let passed = false;
  return {
    status: view('status'),
    overview: view('overview'),
    'overview, 7 days': view('overview?range=7d'),
    analysis: view('analysis'),
    'failure type': view('types/type-0'),
    trajectories: view('trajectories'),
    'the next page': view(`trajectories?outcome=failed&before=${next}`),
    'three filters': view('trajectories?type=type-30&model=model-1&tag=shop-2'),
    'filters that none meets': view('trajectories?outcome=passed&type=type-0'),
    'search, common words': view('trajectories?search=refund+broken'),
    'search, a rare word': view('trajectories?search=refund+100123'),
    'search, words never together': view('trajectories?search=saddle+helmet'),
    trajectory: view(`trajectories/${id}`),
    'side by side': view(`trajectories/${id}/pair?beside=${counterpart}`),
    lessons: view('lessons'),
    lesson: view('lessons/lesson-0'),
    experiments: view('experiments'),
    experiment: view(`experiments/${job}`),
    'a verdict, then the overview': () => {
      passed = !passed;
      return get(`${url}/api/trajectories/${id}/label`, { passed }).then(view('overview'));
    },
  };
}

const folder = mkdtempSync(join(tmpdir(), 'unrepeat-bench-'));
const servers: Awaited<ReturnType<typeof served>>[] = [];
try {
  for (const runs of sizes) servers.push(await served(folder, runs));
  const table: Record<string, object> = {};
  for (const name of Object.keys(servers[0]?.requests ?? {})) {
    const times = servers.map((): number[] => []);
    // The two stores take turns, so that other work on the machine slows both alike.
    for (let round = 0; round < rounds; round++) {
      for (const [at, { requests }] of servers.entries()) {
        const began = performance.now();
        await requests[name]?.();
        times[at]?.push(performance.now() - began);
      }
    }
    const [few = 0, many = 0] = times.map((all) => all.sort((a, b) => a - b)[rounds >> 1]);
    const figures = [few, many, many / few, times[1]?.at(-1) ?? 0].map((one) => Number(one.toFixed(1)));
    table[name] = {
      [`${sizes[0]}, ms`]: figures[0],
      [`${sizes[1]}, ms`]: figures[1],
      ratio: figures[2],
      slowest: figures[3],
    };
    if (many / few > limits.ratio || many > limits.ms) process.exitCode = 1;
  }
  console.table(table);
} finally {
  for (const server of servers) await server.close();
  rmSync(folder, { recursive: true });
}
