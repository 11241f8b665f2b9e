import type { ExperimentHead } from '../core/experiment.js';
import type { Store } from '../core/store.js';
import { type Entry, noEntry } from '../lab/compare/entry.js';
import { agentOf } from '../lab/compare/method-stores.js';
import { type Summary, summaryOf } from '../lab/compare/summary.js';
import type {
  ComparisonPlan,
  ComparisonRecord,
  Plan,
  TrainingPlan,
  TrainingRecord,
} from '../lab/recording.js';
import { mean } from '../platform/statistics/paired-interval.js';
import { batches } from '../platform/store/database.js';
import { type Pair, pairOf, readRun } from './trajectories.js';

export interface ListedExperiment extends Omit<ExperimentHead, 'plan' | 'records'> {
  title: string;
  /** The tasks of a comparison, or the base of a training. */
  subject: string;
  /** Why it is unfinished, if its process could say. */
  stopped?: string;
}

export interface ComparisonView extends ListedExperiment, Pick<ComparisonPlan, 'kind' | 'settings'> {
  /** From 0 to 1. */
  progress: number;
  /** Of the tasks that are done in every repeat. Absent until one is. */
  summary?: Summary;
}

export interface TrainingView
  extends ListedExperiment,
    Pick<TrainingPlan, 'kind'>,
    Pick<TrainingRecord, 'end'> {
  progress: number;
  /** Of a long training, each is the mean of some steps up to this one. */
  losses: { step: number; loss: number }[];
}

const most = { listed: 50, points: 200 };

export async function experimentList({ experiments }: Store): Promise<ListedExperiment[]> {
  return (await experiments.list({ limit: most.listed })).map(listed);
}

function listed({ plan: stored, records: _, ...head }: ExperimentHead): ListedExperiment {
  const plan = stored as Plan;
  const common = { ...head, stopped: head.status === 'unfinished' ? plan.stopped : undefined };
  return plan.kind === 'compare'
    ? { ...common, title: plan.methods.map(({ name }) => name).join(' · '), subject: plan.settings.tasks }
    : { ...common, title: `Training ${plan.name}`, subject: plan.base };
}

export async function experimentView(
  { experiments }: Store,
  job: string,
): Promise<ComparisonView | TrainingView | undefined> {
  const [[head], records] = await Promise.all([experiments.list({ job }), experiments.records(job)]);
  if (!head) return undefined;
  const plan = head.plan as Plan;
  if (plan.kind === 'train') return { ...listed(head), ...training(records as TrainingRecord[]) };
  const progress = head.status === 'finished' ? 1 : head.records / plan.records;
  const summary = soFar(job, plan, records as ComparisonRecord[]);
  return { ...listed(head), kind: plan.kind, settings: plan.settings, progress, summary };
}

function soFar(id: string, plan: ComparisonPlan, records: readonly ComparisonRecord[]): Summary | undefined {
  const { methods, ownAgent, settings } = plan;
  const byTask = new Map<string, Entry[]>(plan.tasks.map((task) => [task, []]));
  for (const entry of records.flatMap(({ entries = [] }) => entries)) byTask.get(entry.task)?.push(entry);
  const done = new Map([...byTask].filter(([, { length }]) => length === methods.length * settings.repeats));
  if (done.size === 0) return undefined;
  const entries = [...done.values()].flat().sort((a, b) => a.repeat - b.repeat);
  const learned = records.flatMap((record) => record.learned ?? []);
  // A learning phase's tokens are spread over all the test tasks, those to come included.
  const waiting = plan.tasks.filter((task) => !done.has(task));
  const absent = waiting.map((task) => noEntry('', { side: 'test', task, repeat: 1 }, 'Not attempted yet.'));
  const findings = { tasks: plan.tasks, learned, entries: [...entries, ...absent] };
  return summaryOf({ methods, job: { id }, workload: { ownAgent } }, findings);
}

function training(records: readonly TrainingRecord[]): Omit<TrainingView, keyof ListedExperiment> {
  const steps = records.flatMap(({ loss }) => loss ?? []).sort((a, b) => a.step - b.step);
  const losses = batches(steps, Math.ceil(steps.length / most.points) || 1).map((some) => ({
    step: some.at(-1)?.step ?? 0,
    loss: mean(some.map(({ loss }) => loss)),
  }));
  const { step = 0, steps: total = 1 } = steps.at(-1) ?? {};
  return { kind: 'train', progress: step / total, losses, end: records.find(({ end }) => end)?.end };
}

/** The last of the first `trials` trials of each of two methods on a task, in a repeat where they fared differently. */
export async function experimentPair(
  store: Store,
  job: string,
  { task, left, right, trials }: { task: string; left: string; right: string; trials?: number },
): Promise<Pair | undefined> {
  const last = <T>(all: readonly T[] = []): T | undefined => all.slice(0, trials).at(-1);
  const repeats = ((await store.experiments.records(job)) as ComparisonRecord[])
    .filter(({ entries }) => entries?.[0]?.task === task)
    .map(({ entries }) => [left, right].map((name) => entries?.find(({ method }) => method === name)));
  const [one, other] = repeats.find(([a, b]) => last(a?.grades) !== last(b?.grades)) ?? repeats[0] ?? [];
  if (!one?.trajectories.length || !other?.trajectories.length) return undefined;
  const read = ({ method, trajectories }: Entry) =>
    readRun(store.forAgent(agentOf({ id: job }, method, 'test')), last(trajectories) ?? '');
  return pairOf(await read(one), await read(other));
}
