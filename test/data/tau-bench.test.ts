import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import type { ModelRequest } from '../../src/core/model.js';
import { toScope } from '../../src/core/scope.js';
import { airline } from '../../src/lab/benchmarks/tau-bench/airline/index.js';
import { recordsOf, tauTasksOf } from '../../src/lab/benchmarks/tau-bench/files.js';
import { retail } from '../../src/lab/benchmarks/tau-bench/retail/index.js';
import { openSession, reward } from '../../src/lab/benchmarks/tau-bench/session.js';
import { estimateComparison } from '../../src/lab/compare/estimate/index.js';
import { compare } from '../../src/lab/compare/index.js';
import { score } from '../../src/lab/score/index.js';
import { readText } from '../../src/platform/files/text-file.js';
import { scriptedModel } from '../../src/platform/models/scripted.js';
import { stepsOf } from '../../src/traces/messages/steps.js';
import type { Body } from '../support/model-server.js';
import { scratch, scratchStore } from '../support/scratch.js';

const data = resolve('../shared/data');
const setup = { data, scope: toScope(), models: () => scriptedModel([]) };
const sets = [
  { file: 'tau-bench/trajectories/gpt-4o-airline.odd.json.gz', domain: airline, passed: 35 },
  { file: 'tau-bench/trajectories/retail-preconditions.odd.json.gz', domain: retail, passed: 35 },
  { file: 'agentrx/tau_dataset_full.odd.json.gz', domain: retail, passed: 36 },
];
const runsIn = async (file = ''): Promise<Body[]> => JSON.parse(await readText(`${data}/${file}`));

it.each(sets)(
  'gives every reward of $file from its calls and replies alone',
  async ({ file, domain, passed }) => {
    const runs = await runsIn(file);
    const bare = runs.map(({ task_id, traj }) => ({
      task_id,
      traj: traj.map((message: Body) => (message.role === 'tool' ? { ...message, content: '' } : message)),
    }));
    for (const path of [`${scratch({ 'bare.json': JSON.stringify(bare) })}/bare.json`, `${data}/${file}`]) {
      const report = await score({ benchmark: `tau-${domain.name}`, files: [path], data }, toScope());
      expect(report.results.map((result) => result.score)).toEqual(runs.map((run) => run.reward));
      expect(report.passed).toBe(passed);
    }
  },
);

it('gives the pass^k of the airline runs', async () => {
  const report = await score(
    { benchmark: 'tau-airline', files: [`${data}/${sets[0]?.file}`], data },
    toScope(),
  );
  expect(report.sets[0]?.passK?.map(({ all }) => all.toFixed(2))).toEqual(['0.35', '0.16', '0.10', '0.08']);
});

it.each(sets)('answers each call of $file as the original tools did', async ({ file, domain }) => {
  const records = await recordsOf(domain, setup);
  const worded = ['think', 'send_certificate', 'transfer_to_human_agents'];
  let compared = 0;
  for (const { traj } of await runsIn(file)) {
    const session = openSession(domain, records);
    for (const [at, { calls: [call] = [] }] of stepsOf(traj).entries()) {
      if (!call || typeof call.arguments === 'string' || traj[at + 1]?.role !== 'tool') continue;
      // The airline's users had a province when these runs were made.
      const recorded: string = traj[at + 1].content.replace('"province"', '"state"');
      const make = () => session.call(call.name, Object(call.arguments));
      if (recorded.startsWith('Error')) expect(make).toThrow();
      else if (worded.includes(call.name)) make();
      else expect(make(), call.name).toEqual(call.name.startsWith('find_') ? recorded : JSON.parse(recorded));
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(300);
});

it.each([
  [airline, 50, 19],
  [retail, 115, 7],
])('passes an agent that changes nothing on only the known tasks, domain %#', async (domain, total, idle) => {
  const [records, tauTasks] = [await recordsOf(domain, setup), await tauTasksOf(domain, 'test', setup)];
  const passes = tauTasks.filter(
    (key) => reward({ ended: true, replies: [], changes: {} }, 1, key, openSession(domain, records)).passed,
  );
  expect([tauTasks.length, passes.length]).toEqual([total, idle]);
});

it('has the training and validation splits of retail', async () => {
  const sizes = await Promise.all(
    ['train', 'validation'].map(async (split) => (await tauTasksOf(retail, split, setup)).length),
  );
  expect(sizes).toEqual([500, 20]);
});

it('gives the same rewards when the recorded turns are played live, at about the estimated size', async () => {
  const tauTasks = await tauTasksOf(airline, 'test', setup);
  const runs = (await runsIn(sets[0]?.file)).filter(({ trial }) => trial === 0);
  const scripts = runs.map(({ task_id, traj }) => ({
    instruction: tauTasks[task_id]?.instruction ?? '?',
    steps: stepsOf(traj),
  }));
  const next = (request: ModelRequest, role: string, script?: (typeof scripts)[number]) =>
    script?.steps.filter((step) => step.role === role)[
      request.messages.filter((one) => one.role === 'assistant').length
    ];
  const userModel = scriptedModel((request) => {
    const script = scripts.find(({ instruction }) =>
      request.messages[0]?.text.includes(`\n${instruction}\n`),
    );
    return next(request, 'user', script)?.text ?? (script ? 'And?' : '###STOP###');
  });
  const actorModel = scriptedModel((request) => {
    const script = scripts.find(({ steps }) => steps[1]?.text.trim() === request.messages[1]?.text);
    const { text = 'Yes?', calls } = next(request, 'assistant', script) ?? {};
    return { text, calls };
  });
  const settings = { tasks: 'tau-airline', data, methods: ['single'], trials: 1, actorModel, userModel };
  const { results } = await compare(await scratchStore(), settings, toScope());
  const played = runs.map(({ task_id }) => results[task_id]);
  expect(played.map((result) => Number(result?.passed))).toEqual(runs.map((run) => run.reward));

  const [{ inputTokens = 0, outputTokens = 0 } = {}] = (await estimateComparison(settings, toScope()))
    .outlooks;
  const used = played.reduce((sum, result) => sum + (result?.tokens[0] ?? 0), 0) / played.length;
  expect(Math.abs((inputTokens + outputTokens) / tauTasks.length / used - 1)).toBeLessThan(0.25);
});
