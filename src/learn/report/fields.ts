import type { Lesson } from '../../core/lesson.js';
import type { FailureType } from '../../core/taxonomy.js';
import type { Account } from '../../platform/jobs/account.js';
import type { CheckReport } from '../checks/of-lessons.js';
import type { CorrectionsReport } from '../corrections/phase.js';
import type { Sighting } from '../diagnose/tally.js';
import type { Outcomes } from '../diagnose/weighing.js';
import type { Estimate } from '../estimate.js';
import type { Doubt } from '../examine/doubt.js';
import type { ToolGuide } from '../examine/tool-guide.js';
import type { RecurringStumble } from '../stumbles/keep.js';
import type { SinceApproval } from '../stumbles/since-approval.js';
import type { Census, TypeCount } from '../taxonomy/census.js';
import type { Kept } from '../write/keep-lessons.js';

/** What `learn` returns, and prints with `--json`. */
export interface LearnReport extends CodeReport, Pick<Census, 'verdictsBy' | 'labels' | 'trends'> {
  types: CountedType[];
  /** The steps that run after run wastes, whatever its outcome. The costliest come first. */
  stumbles: RecurringStumble[];
  /** For each approved lesson whose mistake code can tell, whether that has stopped. */
  sinceApproval: SinceApproval[];
  /** What the approved checks see in the stored runs. */
  checks: CheckReport;
  /** Ids under which an outcome was reported, and no run is stored. */
  unmatchedOutcomes: number;
  /** Failures that no model has read, and no person labelled. */
  unread: number;
  /** Up to 100 failures in which a model found the agent right, and the verdict or the user at fault. */
  toSettle: Census['toSettle'];
  /** What people typed in coding logs, and the lessons from it. Absent where there is none. */
  corrections?: CorrectionsReport;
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
  /** Runs that it read this time, and those among them that had no verdict. */
  read?: number;
  judged?: number;
  /** Work on which it gave no usable reply. */
  dropped?: { item: string; reason: string }[];
  /** Requests that wait in a batch file for their replies. */
  waiting?: number;
  /** Why it stopped early, such as a budget that ran out. */
  stopped?: string;
  /** Lessons that it wrote and that were not kept. */
  screened?: { type: string; reason: string }[];
  /** What the job has paid for, by role. */
  spent?: Account;
  /** From a dry run: what it would take. */
  estimate?: Estimate;
}

/** The counts and the lessons, which need no model. */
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
  /** Runs in which it was seen, blamed or not, and those in which the agent got past it. Sub-agents are counted apart, if there are any. */
  seen: Outcomes & { recovered: number; subAgents?: number };
  examples: Sighting[];
  /** The id of its lesson, which another type may share. Null where it is unexplained. */
  lesson: string | null;
}
