export const lessonStatuses = ['candidate', 'active', 'proven', 'quarantined', 'retired'] as const;
export type LessonStatus = (typeof lessonStatuses)[number];

/** What an attached agent gets, and what is exported. */
export const approved: readonly LessonStatus[] = ['active', 'proven'];

/** What a job tries. An attached agent gets no candidates unless its owner asks. */
export const inUse: readonly LessonStatus[] = ['candidate', 'active', 'proven'];

/** A step of a stored trajectory, by its `index`. */
export interface Evidence {
  trajectory: string;
  step: number;
  /** The trajectory has since been deleted. */
  pruned?: boolean;
}

/** A test of the user's request. `unit` is a currency sign, `%` or a word in the singular. Without it, any number counts. */
export type RequestCondition =
  { mentions: readonly string[] } | { moreThan: number; unit?: string } | { lessThan: number; unit?: string };

/** Two calls that go together. `anchor` is the one that the agent makes without being told. */
export interface CallOrder {
  first: string;
  second: string;
  anchor: string;
}

/** What code can act on. `when` and `rule` are rendered from it, so it goes when they are reworded. */
export interface LessonLogic {
  condition?: RequestCondition;
  order?: CallOrder;
  /** What to do where the condition holds, as one sentence. The default is the whole rule. */
  direction?: string;
  /** The tool that must not be called where the condition holds. */
  ruledOut?: string;
  /** The tool whose use it teaches. It is left out where another lesson rules that tool out. */
  forTool?: string;
  /** All that it does is put this before a number. It is left out where the request has such a number already. */
  prefix?: string;
  /** The error that `rule` closes with. The rule says the same without it. */
  avoids?: string;
}

/** Spread over a lesson, it removes the logic. */
export const noLogic: Record<keyof LessonLogic, undefined> = {
  condition: undefined,
  order: undefined,
  direction: undefined,
  ruledOut: undefined,
  forTool: undefined,
  prefix: undefined,
  avoids: undefined,
};

/** A rule that code runs before a call is made. */
export interface LessonCheck {
  /** Without it, the check runs when the agent ends its turn. */
  tool?: string;
  /** A CEL expression that is true where the call, or the reply, is a mistake. */
  stopWhen: string;
}

/** What tells the error that a lesson mends. */
export interface KnownError {
  /** One shell tool stands for all. Without it, the error is a harness's answer to a reply. */
  tool?: string;
  /** The error's words, with `…` for whatever varies. */
  says: string;
}

/** Lasting advice for other tasks. */
export interface LessonDraft extends LessonLogic {
  /** The situation, completing "When …". */
  when?: string;
  rule: string;
  /** One worked example, with stand-ins for the values in its evidence. */
  example?: string;
  /** The failure type that it aims at. */
  type?: string;
  /** The tools that it is about. */
  tools?: readonly string[];
  /** Words typical of the tasks that it applies to. Recall matches them; the agent never sees them. */
  cues?: readonly string[];
  /** It is recalled for every request, whatever its cues. */
  always?: boolean;
  check?: LessonCheck;
  /** A hook adds the lesson to a result that has this error. */
  afterError?: KnownError;
  /** The line of the agent's own prompt that it bears on. For people; the agent sees it only if `rule` repeats it. */
  quote?: { line: string; stance: 'enforces' | 'contradicts' };
  /** Set where the better fix is a change to a tool. It is for the tool's author; the agent never sees it. */
  toolFix?: string;
  evidence: readonly Evidence[];
  /** The keys of all the tasks that it was worked out from, of which the evidence cites a few. No proof uses them. */
  sources?: readonly string[];
  /** The proofs that earlier words failed, and that these were written from. */
  rewrittenFrom?: readonly string[];
  /** ExpeL's count of the votes for it, less those against. */
  importance?: number;
  /** It is never withheld, and only a person retires it. */
  pinned?: boolean;
  author: 'code' | 'model' | 'person';
  status: LessonStatus;
  /** Why it has that status, where no person chose it. It goes when the status changes. */
  reason?: string;
}

export interface Lesson extends LessonDraft {
  id: string;
  /** Starts at 1. Every edit makes a new one. */
  version: number;
  /** The earlier version that this one brought back. */
  restores?: number;
  /** Fingerprints of the tasks that it came from and whose trajectories are deleted. No proof uses them. */
  prunedTasks?: readonly string[];
}

/** The record that a lesson's version was shown or withheld. */
export interface Exposure {
  lesson: string;
  version: number;
  shown: boolean;
  /** The chance that it would be shown. */
  probability: number;
}

/** The runs that any version of a lesson fitted. */
export interface Reach {
  lesson: string;
  shown: number;
  withheld: number;
  /** It would have been shown, but for shadow mode. */
  shadowed: number;
  /** Of those in which it was shown or withheld, the ones with no verdict. */
  unjudged: number;
  /** Those in which it was shown. They are in no other count. */
  subAgents: number;
}

/** What the agent reads. */
export function lessonText({ when, rule, example }: Pick<LessonDraft, 'when' | 'rule' | 'example'>): string {
  return [when ? `When ${when}: ${rule}` : rule, example && `Example: ${example}`].filter(Boolean).join('\n');
}

/** Equal for two versions that act alike on the agent, so that what was measured of one holds for the other. */
export function conductOf(lesson: Pick<LessonDraft, 'when' | 'rule' | 'example' | 'check'>): string {
  return JSON.stringify([lessonText(lesson), lesson.check?.tool, lesson.check?.stopWhen]);
}
