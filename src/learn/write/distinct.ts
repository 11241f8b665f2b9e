import type { LessonDraft } from '../../core/lesson.js';
import { unique } from '../../core/lists.js';
import type { TypeTally } from '../diagnose/tally.js';
import type { FindingType } from '../examine/detector.js';
import type { Written } from './write-lesson.js';

export interface Distinct {
  /** Each lesson, with the type that owns it. */
  own: { type: FindingType; draft: LessonDraft; checks?: Written['checks'] }[];
  /** For each type that has a lesson, the id of that lesson's owner. */
  taughtBy: Map<string, string>;
}

/**
 * Lessons with one gist become one, owned by a type that quotes a tool's error if there is one. An error
 * that failed no run earns a lesson only where code found the rule behind it. `written` follows `topics`.
 */
export function distinct(topics: readonly TypeTally[], written: readonly (Written | null)[]): Distinct {
  const groups = new Map<string, Distinct['own']>();
  for (const [at, { type, tasks }] of topics.entries()) {
    const lesson = written[at];
    if (!lesson || (tasks === 0 && !lesson.derived)) continue;
    groups.set(lesson.gist, [
      ...(groups.get(lesson.gist) ?? []),
      { type, draft: lesson.draft, checks: lesson.checks },
    ]);
  }
  const result: Distinct = { own: [], taughtBy: new Map() };
  for (const group of groups.values()) {
    // By id and not by count, so that a lesson stays with its owner as traces are added.
    const members = group.toSorted((a, b) => (a.type.id < b.type.id ? -1 : 1));
    const owner = members.find(({ type }) => type.kind === 'tool-error') ?? members[0];
    if (!owner) continue;
    const drafts = group.map(({ draft }) => draft);
    const [tools, cues, sources] = (['tools', 'cues', 'sources'] as const).map((key) =>
      unique(drafts.flatMap((draft) => draft[key] ?? [])),
    );
    const evidence = drafts.flatMap((draft) => draft.evidence.slice(0, Math.ceil(10 / drafts.length)));
    // A tool that rejects the mistake has no need to be told to.
    const { toolFix } =
      (owner.type.kind !== 'tool-error' && drafts.find((draft) => draft.toolFix)) || owner.draft;
    const forTool = owner.draft.ruledOut ? undefined : tools?.[0];
    const draft = { ...owner.draft, tools, forTool, cues, toolFix, evidence, sources };
    result.own.push({ ...owner, draft });
    for (const { type } of group) result.taughtBy.set(type.id, owner.type.id);
  }
  return result;
}
