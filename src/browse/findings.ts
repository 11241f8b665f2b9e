import { type Evidence, inUse } from '../core/lesson.js';
import { callText } from '../core/message.js';
import type { Store } from '../core/store.js';
import { clipped } from '../core/text.js';
import { isSubAgent, type Step } from '../core/trial.js';
import { backtestLessons, type TestedLesson } from '../learn/checks/of-lessons.js';
import { logsIn } from '../learn/corrections/logs.js';
import { type SupportedLesson, summaryOf } from '../learn/corrections/summary.js';
import { whatRecurs } from '../learn/stumbles/index.js';
import type { Measured } from '../learn/stumbles/measure.js';
import { type SinceApproval, sinceApproval } from '../learn/stumbles/since-approval.js';
import type { Waste } from '../learn/stumbles/tally.js';
import { withOneProject } from '../traces/projects/one-project.js';
import { type Sighting, sightingsOf } from './sightings.js';

export interface ShownStumble extends Waste, Pick<Measured, 'id' | 'name' | 'types'> {
  /** Whether the runs show a way past it, from which learning writes a lesson. */
  hasFix: boolean;
  example?: Sighting & { answer: string };
}

export type CheckCounts = Pick<
  TestedLesson,
  | 'id'
  | 'check'
  | 'runs'
  | 'failedRuns'
  | 'passedRuns'
  | 'unknownRuns'
  | 'subAgents'
  | 'isWithinLimit'
  | 'warning'
>;

export interface FollowedLesson extends SinceApproval {
  /** Later runs that may have its type, and that learning has not examined. */
  unexamined: number;
}

/** What the first page needs, and takes every run's steps to work out. It is of the runs that `learn` reads. */
export interface Findings {
  /** The costliest first. */
  stumbles: ShownStumble[];
  /** The best supported first. */
  corrections: SupportedLesson[];
  /** The back-test of each check in use, over every project's runs as on its lesson's page. */
  checks: CheckCounts[];
  followed: FollowedLesson[];
  /** Set where the store holds the logs of several projects. */
  hasOtherProjects: boolean;
}

const mostStumbles = 20;

export async function findings(whole: Store, { signal }: { signal?: AbortSignal } = {}): Promise<Findings> {
  const store = await withOneProject(whole, {});
  const recurring = (await whatRecurs(store)).slice(0, mostStumbles);
  signal?.throwIfAborted();
  const { lessons: tested } = await backtestLessons(whole, await store.lessons.list(inUse), {
    examples: 0,
    signal,
  });
  return {
    stumbles: await Promise.all(recurring.map((stumble) => shownStumble(store, stumble))),
    corrections: (await summaryOf(await logsIn(store), store)).lessons,
    checks: tested.map(countsOf),
    followed: await followedLessons(store),
    hasOtherProjects: store !== whole,
  };
}

function countsOf(tested: TestedLesson): CheckCounts {
  const { id, check, runs, failedRuns, passedRuns, unknownRuns, subAgents, isWithinLimit, warning } = tested;
  return { id, check, runs, failedRuns, passedRuns, unknownRuns, subAgents, isWithinLimit, warning };
}

async function shownStumble(store: Store, stumble: Measured): Promise<ShownStumble> {
  const { id, name, types, runs, subAgents, steps, tokens, draft, examples } = stumble;
  const [seen] = await sightingsOf(store, examples.slice(0, 1));
  // A fault that was found at the same step is about something else.
  const example = seen && {
    ...seen,
    reason: undefined,
    quotes: undefined,
    ...(await exchangeAt(store, seen, stumble.tool)),
  };
  return { id, name, types, runs, subAgents, steps, tokens, hasFix: draft !== undefined, example };
}

/** What came back from a step, with its own call. Of several results it is one that failed, and of `tool` if there is one. */
async function exchangeAt(
  store: Store,
  { trajectory: id, step }: Evidence,
  tool?: string,
): Promise<{ answer: string; calls?: string[] }> {
  for await (const { trajectory } of store.traces.read({ ids: [id] })) {
    const made = trajectory.steps.flatMap(({ index, calls = [] }) => (index === step ? calls : []));
    const callOf = (answer?: Step) => made.find((call) => call.id === answer?.result?.callId);
    const later = trajectory.steps.filter(({ index }) => index > step);
    const end = later.findIndex(({ role }) => role === 'assistant');
    const answers = end < 0 ? later : later.slice(0, end);
    const telling = answers.length === 1 ? answers : answers.filter(({ result }) => result?.error);
    const answer = telling.find((one) => callOf(one)?.name === tool) ?? telling[0];
    const call = callOf(answer) ?? made.find(({ name }) => name === tool);
    return {
      answer: clipped(answer?.text ?? '', 240),
      ...(call && { calls: [clipped(callText(call), 320)] }),
    };
  }
  return { answer: '' };
}

async function followedLessons(store: Store): Promise<FollowedLesson[]> {
  const records = await sinceApproval(store);
  const times = records.some(({ by }) => by === 'type') ? await timesOfUnexamined(store) : [];
  return records.map((record) => ({
    ...record,
    unexamined: record.by === 'type' ? times.filter((at) => at > record.since).length : 0,
  }));
}

async function timesOfUnexamined({ traces, taxonomy }: Store): Promise<string[]> {
  const examined = new Set((await taxonomy.diagnoses()).map(({ trajectory }) => trajectory));
  const times: string[] = [];
  for await (const head of traces.heads())
    if (!head.verdict?.passed && !examined.has(head.id) && !isSubAgent(head)) times.push(head.at);
  return times;
}
