// A plain tool-calling agent on house-rules, before and after one `learn`, behind `serve --upstream local`.
// It sends chat completions and knows of no lesson. Its owner names each conversation and reports its outcome,
// and in the arm `corrected` also the right calls for each failure. An arm that FILE holds is not run again.
// Usage: npm run build && npx tsx bench/behind-proxy.ts FILE.json [training tasks = 80] [test tasks = 200]
// The figures in docs/results.md were made with UNREPEAT_PARALLEL=8 UNREPEAT_CONTEXT_SIZE=2560.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { rate } from '../src/cli/views/text.js';
import { toScope } from '../src/core/scope.js';
import type { Problem } from '../src/lab/benchmarks/benchmark.js';
import { benchmark } from '../src/lab/benchmarks/house-rules/index.js';
import { pairedInterval } from '../src/platform/statistics/paired-interval.js';
import { signFlipTest } from '../src/platform/statistics/sign-flip.js';
import { started, stopped } from './processes.js';

interface Said {
  role: string;
  content: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

interface Arm {
  lessons: string[];
  passed: Record<string, boolean>;
}

const [file = 'behind-proxy.json', training = '80', testing = '200'] = process.argv.slice(2);
const [scope, mostCalls] = [toScope(), 6];

async function call<Answer>(url: string, body: object, headers = {}): Promise<Answer> {
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json() as Promise<Answer>;
}

async function attempt(url: string, { task, environment, check, reference }: Problem): Promise<boolean> {
  const { instructions = '', tools = [], state } = (await environment?.(task, scope)) ?? {};
  const messages: Said[] = [
    { role: 'system', content: instructions },
    { role: 'user', content: task.input },
  ];
  const offered = tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  let isFinished = false;
  for (let turn = 0; turn < mostCalls && !isFinished; turn++) {
    const request = { messages, tools: offered, max_tokens: 120 };
    const { choices } = await call<{ choices: [{ message: Said }] }>(`${url}/v1/chat/completions`, request, {
      'x-unrepeat-conversation': task.id,
    });
    const { tool_calls: calls = [] } = choices[0].message;
    messages.push(choices[0].message);
    isFinished = calls.length === 0;
    for (const { id, function: made } of calls) {
      const run = async (): Promise<unknown> =>
        tools.find(({ name }) => name === made.name)?.run(JSON.parse(made.arguments), scope);
      messages.push({
        role: 'tool',
        tool_call_id: id,
        content: `${await run().catch(({ message }) => `Error: ${message}`)}`,
      });
    }
  }
  const ending = isFinished ? 'finished' : 'step-limit';
  const { passed, feedback } = await check(
    { task, steps: [], output: '', ending },
    { ...scope, state: state?.() },
  );
  await call(`${url}/api/conversations/${task.id}/outcome`, {
    passed,
    feedback,
    ...(!passed && { reference }),
  });
  return passed === true;
}

const problemsOf = async (split: string, limit: string): Promise<Problem[]> =>
  (await benchmark.problems(split, { scope, models: undefined as never })).slice(0, Number(limit));
const attempts = (url: string, problems: readonly Problem[]): Promise<boolean[]> =>
  new PQueue({ concurrency: 8 }).addAll(problems.map((problem) => () => attempt(url, problem)));

async function served(flags: string[], work: (url: string) => Promise<string[]>): Promise<Arm> {
  const folder = mkdtempSync(join(tmpdir(), 'unrepeat-bench-'));
  const serve = [
    'serve',
    '--upstream',
    'local',
    '--port',
    '0',
    '--store',
    join(folder, 'store.db'),
    '--json',
  ];
  const server = await started('dist/cli/main.js', ...serve, ...flags);
  try {
    const lessons = await work(server.url);
    const passed = await attempts(server.url, unaided(test));
    return {
      lessons,
      passed: Object.fromEntries(test.map(({ task }, at) => [task.id, passed[at] === true])),
    };
  } finally {
    await stopped(server);
    rmSync(folder, { recursive: true });
  }
}

const taughtBy = (problems: readonly Problem[]): Promise<Arm> =>
  served(['--candidates'], async (url) => {
    await attempts(url, problems);
    const { lessons } = await call<{ lessons: { text: string }[] }>(`${url}/api/learn`, {});
    return lessons.map(({ text }) => text);
  });

const unaided = (problems: readonly Problem[]): Problem[] =>
  problems.map((one) => ({ ...one, reference: undefined }));
const [train, test] = [await problemsOf('train', training), await problemsOf('test', testing)];
const plan = {
  off: () => served(['--mode', 'off'], async () => []),
  outcomes: () => taughtBy(unaided(train)),
  corrected: () => taughtBy(train),
};
const arms: Record<string, Arm> = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
for (const [name, run] of Object.entries(plan)) {
  arms[name] ??= await run();
  writeFileSync(file, `${JSON.stringify(arms, null, 2)}\n`);
  const scores = (arm: string): number[] => test.map(({ task }) => Number(arms[arm]?.passed[task.id]));
  const differences = scores(name).map((score, at) => score - (scores('off')[at] ?? 0));
  console.log(name, {
    passed: rate(scores(name).filter(Boolean).length, test.length),
    ...pairedInterval(differences),
    fixed: differences.filter((one) => one > 0).length,
    broken: differences.filter((one) => one < 0).length,
    p: signFlipTest(differences),
  });
}
