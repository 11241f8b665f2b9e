import type { LessonDraft } from '../core/lesson.js';
import { uniqueBy } from '../core/lists.js';
import type { Store, Stretch, TraceFilter } from '../core/store.js';
import { commonTextIn } from './common-text/index.js';
import { withCommonName } from './common-text/type-name.js';
import { diagnoseTask, mergeTallies, type TypeTally } from './diagnose/tally.js';
import { mergeSignals, type Signal, signalsOf, type Weights } from './diagnose/weighing.js';
import { type Action, accepted, type Call } from './examine/actions.js';
import type { Detector, Finding, FindingType } from './examine/detector.js';
import { byTask, type Examined, examine } from './examine/examine.js';
import type { Run } from './examine/run.js';
import { solvedOf, survey } from './examine/survey.js';
import type { Effects, ToolGuide } from './examine/tool-guide.js';
import { upheld } from './taxonomy/accounts.js';
import { tracesOf } from './traces-of.js';
import { keepLesson, withdrawOthers } from './write/keep-lessons.js';
import type { Case, Solved } from './write/material.js';
import { writeLesson } from './write/write-lesson.js';

interface Batch {
  stretch: Stretch;
  guide: ToolGuide;
}

interface Topic {
  type: FindingType;
  sightings: TypeTally['sightings'];
  guide: ToolGuide;
  background: readonly string[];
}

const pageSize = 200;
const runsForName = 12;

export type LearningUnits = ReturnType<typeof learningUnits>;

/** The pieces of `learn` that touch the store. Each may run twice, or in another process. */
export function learningUnits(store: Store, detectors: readonly Detector[]) {
  /** The examined trials of each task, a page of tasks at a time. */
  async function* pages({
    guide,
    ...filter
  }: TraceFilter & Pick<Batch, 'guide'>): AsyncIterable<Examined[][]> {
    let [page, size]: [Examined[][], number] = [[], 0];
    for await (const trials of byTask(store.traces.read(filter))) {
      page.push(examine(trials, guide, detectors));
      size += trials.length;
      if (size < pageSize) continue;
      yield page;
      [page, size] = [[], 0];
    }
    if (size > 0) yield page;
  }
  const backgroundOf = lastBackground(store);
  const commonText = commonTextIn(store);
  const commonTextOf = lastResult(async (ids: string[]) => commonText(await tracesOf(store, ids)));
  const evidenceOf = lastResult(async (filter: { ids: string[]; guide: ToolGuide }) => {
    const found: Examined[] = [];
    for await (const page of pages(filter)) found.push(...page.flat());
    return { found, common: await commonText(found.map(({ trace }) => trace)) };
  });

  return {
    survey: ({ effects }: { effects?: Effects }) => survey(store.traces.read(), effects),

    async weigh(batch: Batch) {
      let signals: Signal[] = [];
      for await (const page of pages(batch)) signals = mergeSignals([...signals, ...page.flatMap(signalsOf)]);
      return signals;
    },

    async diagnose({ weights, ...batch }: Batch & { weights: Weights }) {
      let tally = mergeTallies([]);
      for await (const page of pages(batch)) {
        const tasks = page.map((trials) => diagnoseTask(trials, weights));
        tally = mergeTallies([tally, ...tasks]);
        await store.taxonomy.saveDiagnoses(tasks.flatMap((task) => task.diagnoses));
      }
      return tally;
    },

    /** Gives the types their names, in order, and stores those that were blamed for some task. */
    async name(tallies: readonly TypeTally[]) {
      const types: FindingType[] = [];
      for (const { type, sightings } of tallies) {
        const ids = sightings.slice(0, runsForName).map(({ trajectory }) => trajectory);
        types.push(withCommonName(type, await commonTextOf(ids)));
      }
      await store.taxonomy.saveTypes(types.filter((_, at) => tallies[at]?.tasks).map(stored));
      return types;
    },

    async teach({ type, sightings: seen, guide, background }: Topic) {
      const sightings = await upheld(store, type.id, seen);
      const ids = sightings.flatMap(({ trajectory, beside }) =>
        beside ? [trajectory, beside.trajectory] : trajectory,
      );
      const { found, common } = await evidenceOf({ ids, guide });
      const cases = uniqueBy(
        sightings.flatMap((sighting) => caseOf(sighting, type, found)),
        ({ task }) => task,
      );
      return writeLesson({ type, cases, background: await backgroundOf(background), common }) ?? null;
    },

    async keep({ type, draft }: { type: FindingType; draft: LessonDraft }) {
      await store.taxonomy.saveTypes([stored(type)]);
      return keepLesson(store.lessons, { ...draft, type: type.id });
    },

    withdraw: ({ except }: { except: readonly string[] }) => withdrawOthers(store.lessons, except),
  };
}

const stored = ({ id, name, definition, blame }: FindingType) => ({ id, name, definition, blame });

function caseOf(
  { trajectory, step, rank }: Topic['sightings'][number],
  type: FindingType,
  found: readonly Examined[],
): Case[] {
  const { trace, run, findings = [] } = found.find((one) => one.trace.id === trajectory) ?? {};
  const finding = findings.find((one) => one.type.id === type.id && one.step === step);
  if (!trace || !run || !finding) return [];
  const solved = solvedOf(trace);
  const calls = run.answer?.calls ?? (solved.calls.length > 0 ? solved.calls : wayPast(finding, run));
  const doubtful = !run.answer && trace.verdict?.passed === false;
  return [{ ...solved, calls, trajectory, run, finding, decisive: rank === 0, doubtful }];
}

/** With no right answer: what the agent did after a rejected call, up to the one that went through. */
function wayPast({ call, right }: Finding, { actions }: Run): Call[] {
  const [from = 0, to = 0] = [call, right].map((one) => actions.indexOf(one as Action) + 1);
  return actions.slice(from, to).filter(accepted);
}

/** One long run can show thousands of types, which then follow each other and need the same work. */
function lastResult<Input, Result>(
  work: (input: Input) => Promise<Result>,
): (input: Input) => Promise<Result> {
  let last: { key: string; result: Result } | undefined;
  return async (input) => {
    const key = JSON.stringify(input);
    if (last?.key === key) return last.result;
    const result = await work(input);
    last = { key, result };
    return result;
  };
}

/** Every type is taught against the same sample, so it is read once. */
function lastBackground(store: Store): (ids: readonly string[]) => Promise<Solved[]> {
  let last: { key: string; tasks: Solved[] } | undefined;
  return async (ids) => {
    if (last?.key === ids.join()) return last.tasks;
    const tasks: Solved[] = [];
    for await (const trace of store.traces.read({ ids })) tasks.push(solvedOf(trace));
    last = { key: ids.join(), tasks };
    return tasks;
  };
}
