import { isHookNote } from '../../core/hook-note.js';
import { approved, type Lesson, lessonText } from '../../core/lesson.js';
import type { Store, StoredTrace } from '../../core/store.js';
import { isSubAgent } from '../../core/trial.js';
import { hookFiringsIn } from '../../platform/store/hook-firings.js';
import { backtest, type RunCounts } from '../checks/backtest/index.js';
import { mistakeIn } from '../checks/compile.js';
import { timesOfRuns } from '../checks/of-lessons.js';
import { recurrencesFor } from '../checks/recurrence.js';
import { toolKey } from '../checks/shell/tool.js';
import { actionsOf } from '../examine/actions.js';
import type { ToolGuide } from '../examine/tool-guide.js';
import { accounts } from '../taxonomy/accounts.js';
import { readTaxonomy } from '../taxonomy/taxonomy.js';
import { isKnownError } from './after-error.js';
import { stumbleId, stumbleType } from './proposals.js';
import { type StumblingRun, stumblesIn } from './stumbles-in.js';

export interface Period {
  /** Those that the lesson bears on. */
  runs: number;
  /** Those with the mistake, and how often it came in them. A call that was stopped is not among these. A sub-agent adds only to `mistakes`. */
  mistaken: number;
  mistakes: number;
}

/** Whether an approved lesson's mistake has stopped. It is no proof, since other things change over time too. */
export interface SinceApproval {
  id: string;
  text: string;
  /** ISO 8601. */
  since: string;
  /** What tells the mistake: a stumble, the lesson's check, or a failure of its type. */
  by: 'stumble' | 'check' | 'type';
  before: Period;
  after: Period;
  /** How often its check has stopped the agent since, and how often the agent went on all the same. */
  stopped: number;
  overridden: number;
  /**
   * An estimate: the stumbles that the later runs would have had at the earlier rate, less those that they had and
   * one step for each stop. Absent where a period has no run, or the mistake is no stumble.
   */
  stepsSaved?: number;
}

interface Followed {
  lesson: Lesson;
  record: SinceApproval;
}

/** It reads every run once. A lesson that is not approved, or whose mistake code cannot tell, is left out. */
export async function sinceApproval(
  store: Store,
  { lessons, guide }: { lessons?: readonly Lesson[]; guide?: ToolGuide } = {},
): Promise<SinceApproval[]> {
  const followed = await followedAmong(store, lessons ?? (await store.lessons.list(approved)));
  await countTypes(
    store,
    followed.filter(({ record }) => record.by === 'type'),
  );
  await countInRuns(
    store,
    followed.filter(({ record }) => record.by !== 'type'),
    guide,
  );
  const records = new Map(followed.map(({ record }) => [record.id, record]));
  for (const { lesson, at, outcome } of records.size > 0 ? hookFiringsIn(store.folder) : []) {
    const record = records.get(lesson);
    if (record && at > record.since) record[outcome]++;
  }
  return [...records.values()].map((record) => ({ ...record, stepsSaved: stepsSavedBy(record) }));
}

async function followedAmong(store: Store, lessons: readonly Lesson[]): Promise<Followed[]> {
  if (lessons.length === 0) return [];
  const [recurrences, taxonomy] = await Promise.all([recurrencesFor(store, lessons), readTaxonomy(store)]);
  const signOf = ({ afterError, type, check }: Lesson): SinceApproval['by'] | undefined => {
    if (afterError || type === stumbleType) return 'stumble';
    if (check && !mistakeIn(check)) return 'check';
    return taxonomy.type(type) && 'type';
  };
  return lessons.flatMap((lesson) => {
    const [by, since] = [signOf(lesson), recurrences.get(lesson.id)?.since];
    const [before, after] = [0, 1].map(() => ({ runs: 0, mistaken: 0, mistakes: 0 })) as [Period, Period];
    const named = { id: lesson.id, text: lessonText(lesson) };
    return by && since
      ? { lesson, record: { ...named, since, by, before, after, stopped: 0, overridden: 0 } }
      : [];
  });
}

function addRun(record: SinceApproval, run: Pick<StoredTrace, 'source'>, at: string, mistakes: number): void {
  const period = at > record.since ? record.after : record.before;
  period.mistakes += mistakes;
  if (isSubAgent(run)) return;
  period.runs++;
  period.mistaken += Math.min(1, mistakes);
}

async function countTypes(store: Store, followed: readonly Followed[]): Promise<void> {
  if (followed.length === 0) return;
  const taxonomy = await readTaxonomy(store);
  for await (const { head, faults } of accounts(store, taxonomy))
    for (const { lesson, record } of followed)
      addRun(
        record,
        head,
        head.at,
        Number(faults.some(({ type }) => type === taxonomy.type(lesson.type)?.id)),
      );
}

async function countInRuns(store: Store, followed: readonly Followed[], guide?: ToolGuide): Promise<void> {
  if (followed.length === 0) return;
  const times = await timesOfRuns(store);
  const replayed = new Map<string, RunCounts>();
  async function* read(): AsyncIterable<StoredTrace> {
    for await (const trace of store.traces.read()) {
      yield trace;
      const at = times.get(trace.id) ?? new Date().toISOString();
      let run: StumblingRun | undefined;
      for (const { lesson, record } of followed) {
        if (record.by === 'stumble') run ??= stumblesIn(trace, guide);
        const mistakes =
          run && record.by === 'stumble'
            ? stumblesOf(lesson, run)
            : breachesIn(trace, replayed.get(lesson.id));
        const stops = at > record.since ? addStops(record, trace) : 0;
        if (mistakes !== undefined || stops > 0) addRun(record, trace, at, mistakes ?? 0);
      }
      replayed.clear();
    }
  }
  const checks = followed.flatMap(({ lesson: { id, check }, record }) =>
    check && record.by === 'check' ? { id, check } : [],
  );
  await backtest({ traces: { read } }, checks, { examples: 0, onRun: (id, _, run) => replayed.set(id, run) });
}

/** Undefined where the run never used the lesson's tool. */
function stumblesOf(
  { id, afterError, tools = [] }: Lesson,
  { attempts, stumbles }: StumblingRun,
): number | undefined {
  const tool = afterError ? afterError.tool : tools[0];
  if (tool !== undefined && !attempts.some(({ name }) => toolKey(name) === toolKey(tool))) return undefined;
  return stumbles.filter(({ attempt, error, kind }) =>
    afterError ? isKnownError(afterError, attempt?.name, error) : stumbleId(kind) === id,
  ).length;
}

/** A call that a hook stopped stays in the log, but was not made. */
function breachesIn({ trajectory }: StoredTrace, replayed?: RunCounts): number | undefined {
  if (!replayed?.stoppedCalls) return replayed && 0;
  const stopped = actionsOf(trajectory.steps).filter(
    ({ wasNotRun, result = '' }) => wasNotRun && isHookNote(result),
  );
  return replayed.stoppedSteps.filter((step) => !stopped.some((action) => action.step === step)).length;
}

/** Adds what the check did in an attached agent's run, and returns its stops. */
function addStops(record: SinceApproval, { trajectory }: StoredTrace): number {
  const outcomes = (trajectory.interventions ?? []).flatMap(({ check }) =>
    check?.lesson === record.id ? check.outcome : [],
  );
  const stops = outcomes.filter((outcome) => outcome === 'stopped').length;
  record.stopped += stops;
  record.overridden += outcomes.filter((outcome) => outcome === 'overridden').length;
  return stops;
}

function stepsSavedBy({ by, before, after, stopped }: SinceApproval): number | undefined {
  if (by !== 'stumble' || before.runs === 0 || after.runs === 0) return undefined;
  return Math.round((before.mistakes / before.runs) * after.runs - after.mistakes - stopped) || 0;
}
