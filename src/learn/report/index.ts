import { type Lesson, lessonText } from '../../core/lesson.js';
import type { FailureType } from '../../core/taxonomy.js';
import type { Account } from '../../platform/jobs/account.js';
import type { Sighting, Tally } from '../diagnose/tally.js';
import type { Outcomes, Signal } from '../diagnose/weighing.js';
import type { Doubt } from '../examine/doubt.js';
import type { Survey } from '../examine/survey.js';
import type { ToolGuide } from '../examine/tool-guide.js';
import type { Estimate } from '../study/estimate.js';
import type { Census, TypeCount } from '../taxonomy/census.js';
import type { Kept } from '../write/keep-lessons.js';

/** What `learn` returns, and prints with `--json`. */
export interface LearnReport extends CodeReport, Pick<Census, 'verdictsBy' | 'labels' | 'trends'> {
  types: CountedType[];
  /** Ids under which an outcome was reported, and no run is stored. */
  unmatchedOutcomes: number;
  /** Failures that fit no type, with the ids of a few. */
  unexplained: { count: number; share: number; examples: string[] };
}

export interface CountedType extends Omit<ReportedType, 'examples'>, TypeCount {
  /** Every lesson that bears on it, `lesson` first. Merged types bring theirs along. */
  lessons: string[];
}

/** What a model did. All are absent when none was used. */
export interface ModelWork {
  model?: string;
  /** Runs that it read for their faults, and runs that it gave a verdict, this time. */
  read?: number;
  judged?: number;
  /** Work on which it gave no usable reply. */
  dropped?: { item: string; reason: string }[];
  /** Why it stopped early, such as a budget that ran out. */
  stopped?: string;
  /** Lessons that it wrote and that were not kept. */
  screened?: { type: string; reason: string }[];
  /** What the job has paid for, by role. */
  spent?: Account;
  /** From a dry run: what it would take. */
  estimate?: Estimate;
}

/** The report from the detectors alone. `withCensus` makes it a `LearnReport`. */
export interface CodeReport extends ModelWork {
  trajectories: number;
  tasks: number;
  failures: number;
  passes: number;
  unknown: number;
  /** Failures with at least one fault, and those whose decisive fault is a call that was made. */
  diagnosed: number;
  citingCall: number;
  /** Runs that would be given a fault if they had failed. Among passes, these are false alarms. */
  passesFlagged: number;
  unknownFlagged: number;
  /** Runs that were read beside the answer key, and beside a passed trial of their task. */
  comparedWithReference: number;
  comparedWithPass: number;
  modelCalls: number;
  /** The most often decisive first. */
  types: ReportedType[];
  /** Findings that were never blamed for a failure. */
  otherFindings: ReportedType[];
  lessons: (Lesson & { text: string; change: Kept['change'] })[];
  /** Ids of code's own candidates that were retired because nothing supports them any more. */
  withdrawn: string[];
  suspectReferences: Doubt[];
  tools: ToolGuide;
}

export interface ReportedType extends FailureType {
  /** The detector's family. Absent for a type that no detector gives. */
  kind?: string;
  /** Failed runs in which it is a fault, and those in which it is the decisive one. */
  count: number;
  decisive: number;
  /** Runs with no verdict in which it would be a fault. */
  suspected: number;
  tasks: number;
  /** Runs in which it was seen, blamed or not, and those in which the agent got past it. */
  seen: Outcomes & { recovered: number };
  examples: Sighting[];
  /** The id of its lesson, which another type may share. Null where it is unexplained. */
  lesson: string | null;
}

interface Learned {
  survey: Survey;
  signals: readonly Signal[];
  tally: Tally;
  kept: readonly Kept[];
  /** For each type with a lesson, the type that owns that lesson. */
  taughtBy: ReadonlyMap<string, string | undefined>;
  withdrawn: string[];
}

export function learnReport({ survey, signals, tally, kept, taughtBy, withdrawn }: Learned): CodeReport {
  const { failed, passed, unknown } = survey.outcomes;
  const signalOf = new Map(signals.map((signal) => [signal.type.id, signal]));
  const types = tally.types.map(({ type: { id, name, definition, blame, kind }, sightings, ...counts }) => {
    const { failed = 0, passed = 0, unknown = 0, recovered = 0 } = signalOf.get(id) ?? {};
    const owner = taughtBy.get(id);
    return {
      ...{ id, name, definition, blame, kind, ...counts },
      seen: { failed, passed, unknown, recovered },
      examples: sightings.slice(0, 3).map(({ rank: _, ...sighting }) => sighting),
      lesson: kept.find(({ lesson }) => owner && lesson.type === owner)?.lesson.id ?? null,
    };
  });
  return {
    trajectories: failed + passed + unknown,
    tasks: survey.tasks,
    failures: failed,
    passes: passed,
    unknown,
    ...tally.counts,
    modelCalls: 0,
    types: types.filter(({ tasks }) => tasks > 0),
    otherFindings: types.filter(({ tasks }) => tasks === 0),
    lessons: kept.map(({ lesson, change }) => ({ ...lesson, text: lessonText(lesson), change })),
    withdrawn,
    suspectReferences: tally.doubts.filter(({ type }) => !taughtBy.has(type)),
    tools: survey.guide,
  };
}
