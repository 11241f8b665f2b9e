import { UnrepeatError } from '../../core/errors.js';
import type { Emit } from '../../core/events.js';
import type { Model } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { benchmark } from '../../lab/benchmarks/house-rules/index.js';
import { type RunReport, run } from '../../lab/run/index.js';
import { reflexion } from '../../lab/strategies/reflexion.js';
import { learn } from '../../learn/index.js';
import { namedModel } from '../../platform/models/named.js';
import { openStore } from '../../platform/store/open-store.js';
import { importTraces } from '../../traces/import.js';
import { readTraces } from '../../traces/read-traces.js';
import { narration } from '../views/narration.js';
import { paragraphs, terminalWidth } from '../views/page.js';
import { counted, table } from '../views/text.js';
import { isModelReady } from './download.js';
import { exampleFile } from './recorded.js';
import { type Say, title } from './view.js';

export interface LiveSettings {
  model: string;
  baseUrl?: string;
  limit: number;
}

/** Lessons and Reflexion on `house-rules`, with a real model as the agent. Gives nothing where there is no model to run. */
export async function tryLive(settings: LiveSettings, say: Say, scope: Scope): Promise<object | undefined> {
  const model = namedModel(settings.model, settings);
  say(title(`2. Do lessons help? New tasks without them and with them, live on ${model.name}`));
  if (!(await isModelReady(settings.model, say, scope))) return undefined;
  const store = await storeWithLessons(say, scope);
  const without = await attempts(store, { ...settings, model }, 'none', scope);
  const taught = await attempts(store, { ...settings, model }, 'lessons', scope);
  say(await sideBySide(store, without, taught));

  say(title('3. Reflexion: with no lessons, fail, reflect and try again'));
  const retried = await reflectAloud(model, without, say, scope);
  say('\nSo few tasks show how it works, not how well. The measured results are in docs/results.md.');
  return { without, taught, retried };
}

async function storeWithLessons(say: Say, scope: Scope): Promise<Store> {
  const store = await openStore({ location: ':memory:', blocking: true });
  await importTraces(store, readTraces(exampleFile('house-rules/runs.jsonl'), scope), scope);
  const { trajectories, lessons } = await learn(store, scope);
  const story = [
    "This is another agent: a small model runs a bike shop's back office, whose rules nobody told it.",
    `From ${counted(trajectories, 'recorded run')} and their answer key, code wrote ${counted(lessons.length, 'lesson')}.`,
  ];
  const examples = lessons.slice(0, 2).map(({ id, text }) => `   Lesson ${id}: ${text.split('\n')[0]}`);
  say(`${paragraphs([story, examples], terminalWidth())}\n`);
  return store;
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
