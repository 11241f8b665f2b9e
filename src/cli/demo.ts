import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeReport } from '../browse/report.js';
import { Outage, UnrepeatError } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import type { Model } from '../core/model.js';
import type { Scope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { benchmark } from '../lab/benchmarks/house-rules/index.js';
import { type RunReport, run } from '../lab/run/index.js';
import { reflexion } from '../lab/strategies/reflexion.js';
import { learn } from '../learn/index.js';
import { makePrivateFolder } from '../platform/files/private-folder.js';
import { fetchLocalModel } from '../platform/models/local/index.js';
import { namedModel } from '../platform/models/named.js';
import { openStore } from '../platform/store/open-store.js';
import { importTraces } from '../traces/import.js';
import { readTraces } from '../traces/read-traces.js';
import { learnView } from './views/learn.js';
import { narration } from './views/narration.js';
import { table } from './views/text.js';

interface Settings {
  model: string;
  baseUrl?: string;
  limit: number;
}

type Say = (text: string) => void;

const recordedRuns = '#package/examples/house-rules/runs.jsonl';
const reportFile = '.unrepeat/demo.html';
const title = (text: string): string => `\n━━ ${text}\n`;

/** The main job on `house-rules`, told as it happens. It keeps only its report, so it starts the same way every time. */
export async function demonstrate(settings: Settings, say: Say, scope: Scope): Promise<object> {
  const store = await openStore({ location: ':memory:', blocking: true });
  say(title('1. Learning from recorded runs'));
  say("A small model ran a bike shop's back office. The shop has rules that nobody told it.\n");
  await importTraces(store, readTraces(createRequire(import.meta.url).resolve(recordedRuns), scope), scope);
  const learned = await learn(store, scope);
  say(learnView(learned, { brief: true }));
  const live = settings.model === 'none' ? {} : await tryLive(store, settings, say, scope);

  makePrivateFolder(dirname(reportFile));
  const { file } = await writeReport(store, { out: reportFile, agent: benchmark.name }, scope);
  say('\nOn your own agent: unrepeat learn ./traces, then unrepeat serve');
  say(`These failures and lessons, to open in a browser: ${pathToFileURL(file)}`);
  return { learned, ...live, report: file };
}

async function tryLive(store: Store, settings: Settings, say: Say, scope: Scope): Promise<object> {
  const model = namedModel(settings.model, settings);
  say(title(`2. New tasks, without the lessons and with them, live on ${model.name}`));
  if (!(await fetched(settings.model, say, scope))) return {};
  const without = await attempts(store, { ...settings, model }, 'none', scope);
  const taught = await attempts(store, { ...settings, model }, 'lessons', scope);
  say(await sideBySide(store, without, taught));

  say(title('3. Reflexion: with no lessons, fail, reflect and try again'));
  const retried = await reflectAloud(model, without, say, scope);
  say(
    `\n${settings.limit} tasks show how it works, not how well. The measured results are in docs/results.md.`,
  );
  return { without, taught, retried };
}

async function fetched(spec: string, say: Say, scope: Scope): Promise<boolean> {
  const [provider, ...name] = spec.split(':');
  try {
    if (provider === 'local') await fetchLocalModel(name.join(':') || undefined, scope);
    return true;
  } catch (error) {
    if (!(error instanceof Outage)) throw error;
    say(`The model could not be fetched, so the live part is left out.\n${error.message}`);
    say('From a clone, pass these on like so: npm start -- --model ollama:NAME');
    return false;
  }
}

async function attempts(
  store: Store,
  { model, limit }: { model: Model; limit: number },
  recall: 'none' | 'lessons',
  scope: Scope,
) {
  const label = recall === 'none' ? 'Without lessons' : 'With lessons';
  const emit: Emit = (event) => scope.emit(event.type === 'progress' ? { ...event, label } : event);
  const report = await run(
    store,
    { tasks: benchmark.name, method: 'single', trials: 1, model, limit, recall },
    { ...scope, emit },
  );
  const error = report.results.find((result) => result.error)?.error;
  if (error) throw new UnrepeatError(error);
  return report;
}

async function sideBySide(store: Store, without: RunReport, taught: RunReport): Promise<string> {
  const rows = [['Without', 'With', 'Task']];
  for (const [at, { passed, trajectories }] of without.results.entries()) {
    const outcomes = [passed, taught.results[at]?.passed].map((each) => (each ? 'passed' : 'failed'));
    for await (const { trajectory } of store.traces.read({ ids: trajectories }))
      rows.push([...outcomes, trajectory.task.input]);
  }
  return table([...rows, [without, taught].map(({ passed, total }) => `${passed}/${total}`)]);
}

async function reflectAloud(model: Model, { results }: RunReport, say: Say, scope: Scope) {
  const models = (): Model => model;
  const failed = results.find(({ passed }) => !passed)?.task;
  const problem = (await benchmark.problems('test', { models, scope })).find(
    ({ task }) => task.id === failed,
  );
  if (!problem) return say('This model failed none of those tasks. Try more with --limit.');

  const { task, check: evaluator, environment } = problem;
  const emit: Emit = (event) => {
    const text = narration(event);
    return text ? say(text) : scope.emit(event);
  };
  const solve = reflexion({ actor: benchmark.actor(models), evaluator, environment, model, maxTrials: 2 });
  const { verdict, trials } = await solve(task, { ...scope, emit });
  return { task: task.id, passed: verdict.passed, trials: trials.length };
}
