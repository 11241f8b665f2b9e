import type { LessonLogic } from '../../core/lesson.js';
import type { CommonText } from '../common-text/index.js';
import type { Call } from '../examine/actions.js';
import { wrongArguments } from '../examine/comparison.js';
import type { Finding, FindingType } from '../examine/detector.js';
import type { Run } from '../examine/run.js';

/** A request, with the calls that solve it where they are known. */
export interface Solved {
  /** The task's key. */
  task: string;
  /** All that the user said, and the part that was known at the start, which is all that recall sees. */
  request: string;
  opening: string;
  calls: readonly Call[];
}

/** One run that shows a failure type. */
export interface Case extends Solved {
  trajectory: string;
  run: Run;
  finding: Finding;
  /** It is the run's first fault. */
  decisive: boolean;
  /** A tool accepted its calls, but the run failed, so they may not be what was asked for. */
  doubtful?: boolean;
}

/** What a lesson is written from. Each task is there once, so repeated trials carry no extra weight. */
export interface Material {
  type: FindingType;
  cases: readonly Case[];
  /** A sample of all tasks. It tells a constant of the business from a detail of one task. */
  background: readonly Solved[];
  common: CommonText;
}

/** What code has worked out about a failure type. */
export interface Insight {
  when?: string;
  rule: string;
  /** What recall can act on. `when` and `rule` were rendered from it. */
  logic?: LessonLogic;
  /** The tools that it names. */
  tools?: readonly string[];
  /** The words, layouts and numbers that it states, which a line of the prompt may state too. */
  constants?: readonly string[];
  /** It points to its example, and says nothing without one. */
  needsExample?: boolean;
  /** Stands for the rule in telling whether two lessons are one. */
  gist?: string;
  /** The tasks that it applies to. They give the cues, and one of them becomes the example. */
  scope: readonly Solved[];
  /** Whether a request and its calls follow the rule. Without it, the lesson has no example. */
  shownBy?: (example: Solved) => boolean;
  /** Words of the request that the rule turns on. They are cues, and the example keeps them. */
  triggers?: readonly string[];
  /** Any other text of the runs that its words hold. Unless that and the triggers are common, it is no lesson. */
  excerpts?: readonly string[];
  /** Its triggers are the users' words for a tool's codes. */
  isTable?: boolean;
  /** Set where the rule would do harm in a task that only looks alike, as a direction would. They replace the usual cues. */
  cues?: readonly string[];
  /** The line of the agent's prompt that it enforces, where the explanation has found it already. */
  quote?: string;
  /** Set where a tool could hold the rule by itself. */
  check?: Check;
  /** Ways to say the rule as the lesson's check, the most cautious first. The back-test chooses. */
  stop?: { tool: string; stopWhen: readonly string[] };
}

/** What a rule demands of calls to one tool. */
export interface Check {
  tool: string;
  /** The argument that it is about, or the other tool that has to be called. */
  argument?: string;
  other?: string;
  /** Completes "The tool should refuse …". */
  refuses: string;
}

/** How a real task is turned into an example. */
export interface Disguise {
  /** Another salt gives other stand-ins. */
  salt: number;
  /** Whether a value or a word belongs to the business, and not to this task. */
  isConstant(text: string): boolean;
  common: CommonText;
  /** The words that the rule turns on. They were found to be common, and have to stay. */
  triggers: readonly string[];
}

/** Gives nothing when the evidence does not bear its kind of explanation out. */
export type Explainer = (material: Material) => Insight | undefined;

export const callsTo = (tool: string | undefined) => (solved: Solved) =>
  solved.calls.some(({ name }) => name === tool);

/** The arguments in which the faulty call differs from the right one. */
export const wrongIn = ({ finding: { call, right }, run }: Case): string[] =>
  call && call.name === right?.name ? wrongArguments(call, right, run.guide) : [];

export const share = <T>(items: readonly T[], test: (item: T) => unknown): number =>
  items.length === 0 ? 0 : items.filter(test).length / items.length;

/** Evidence is noisy, so a rule has to fit most of it and not all. */
export const most = <T>(items: readonly T[], test: (item: T) => unknown): boolean =>
  share(items, test) >= 0.7;

/** The value that most items give, if there is one. */
export function usual<T, V>(items: readonly T[], read: (item: T) => V | undefined): V | undefined {
  const values = items.map(read);
  return values.find((value) => value !== undefined && most(values, (other) => other === value));
}

/** Gives the first insight that can be stated in common words. Any other is about one user, or would show that user's data. */
export function firstInsight(explainers: readonly Explainer[], material: Material): Insight | undefined {
  for (const explain of explainers) {
    const insight = explain(material);
    if (insight && isCommonText(insight, material.common)) return insight;
  }
  return undefined;
}

function isCommonText({ triggers = [], excerpts = [], isTable }: Insight, common: CommonText): boolean {
  const inTriggers = triggers.flatMap(isTable ? common.privateInTable : common.privateIn);
  return inTriggers.length === 0 && excerpts.flatMap(common.privateIn).length === 0;
}
