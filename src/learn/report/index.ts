import { type Lesson, lessonText } from '../../core/lesson.js';
import { unique } from '../../core/lists.js';
import type { Store } from '../../core/store.js';
import type { FailureType } from '../../core/taxonomy.js';
import { approvedChecks } from '../checks/of-lessons.js';
import { groupedBy } from '../examine/lookups.js';
import type { Learned } from '../job.js';
import { sinceApproval } from '../stumbles/since-approval.js';
import { type Census, census, noRuns, type TypeCount } from '../taxonomy/census.js';
import type { Slicing } from '../taxonomy/slices.js';
import type { Taxonomy } from '../taxonomy/taxonomy.js';
import type { Kept } from '../write/keep-lessons.js';
import type { CountedType, LearnReport, ReportedType } from './fields.js';

/** Counts what the store now holds, every author's verdicts, diagnoses and lessons, beside what the phases found. */
export async function reportOf(store: Store, learned: Learned, slicing?: Slicing): Promise<LearnReport> {
  const { survey, tally, written, stumbled, corrected, byModel, modelWork } = learned;
  const counted = await census(store, slicing);
  const { taxonomy, outcomes, labels, verdictsBy, trends, unread, toSettle } = counted;
  const kept = [written, byModel, stumbled, corrected].flatMap((part) => part?.kept ?? []);
  const lessons = lessonsNow(await store.lessons.list(), kept, taxonomy);
  const byCode = typesByCode(learned);
  const partsByType = groupedBy(byCode, ({ id }) => taxonomy.type(id)?.id);
  const types = countedTypes(counted).map((type) => detailed(type, partsByType, lessons, taxonomy));
  const diagnosed = labels.code + labels.model + labels.person;
  const unexplained = outcomes.failed - diagnosed;
  return {
    trajectories: outcomes.failed + outcomes.passed + outcomes.unknown,
    tasks: counted.tasks,
    failures: outcomes.failed,
    passes: outcomes.passed,
    unknown: outcomes.unknown,
    diagnosed,
    ...tally.counts,
    ...modelWork,
    types,
    otherFindings: notAmong(types, byCode, taxonomy),
    lessons,
    stumbles: stumbled?.recurring ?? [],
    sinceApproval: await sinceApproval(store, { guide: survey.guide }),
    checks: await approvedChecks(store),
    corrections: corrected?.report,
    withdrawn: [stumbled, written, corrected].flatMap((part) => part?.withdrawn ?? []),
    suspectReferences: tally.doubts.filter(({ type }) => written?.taughtBy[type] === undefined),
    tools: survey.guide,
    unexplained: {
      count: unexplained,
      share: unexplained && unexplained / outcomes.failed,
      examples: counted.unexplained,
    },
    unread,
    toSettle,
    labels,
    verdictsBy,
    trends,
    unmatchedOutcomes: (await store.outcomes.match()).unmatched,
  };
}

/** Those that were blamed for some task come first. */
function typesByCode({ signals, tally, written, stumbled }: Learned): ReportedType[] {
  const signalOf = new Map(signals.map((signal) => [signal.type.id, signal]));
  const lessonOf = new Map(written?.kept.map(({ lesson }) => [lesson.type, lesson.id]));
  const types = tally.types.map(({ type: { id, name, definition, blame, kind }, sightings, ...counts }) => {
    const { failed = 0, passed = 0, unknown = 0, recovered = 0, subAgents = 0 } = signalOf.get(id) ?? {};
    const examples = sightings.slice(0, 3).map(({ rank: _rank, detail: _detail, ...sighting }) => sighting);
    const stumble = stumbled?.recurring.find((one) => one.lesson && one.types.includes(id));
    const lesson = lessonOf.get(written?.taughtBy[id]) ?? stumble?.lesson ?? null;
    return {
      id,
      name,
      definition,
      blame,
      kind,
      ...counts,
      seen: { failed, passed, unknown, recovered, ...(subAgents > 0 && { subAgents }) },
      examples,
      lesson,
    };
  });
  return [...types.filter(({ tasks }) => tasks > 0), ...types.filter(({ tasks }) => tasks === 0)];
}

/** A type whose runs all went to its parts was blamed, so it is no mere finding. */
function notAmong(
  types: readonly CountedType[],
  byCode: readonly ReportedType[],
  taxonomy: Taxonomy,
): ReportedType[] {
  const shown = new Set<string | undefined>(types.map(({ id }) => id));
  const divided = new Set(types.map(({ split }) => split?.from));
  return byCode.filter(({ id }) => !shown.has(taxonomy.type(id)?.id) && !divided.has(id));
}

/** The types that some run has, and the pinned ones. The most often decisive come first. */
export function countedTypes({ taxonomy, types }: Census): (FailureType & TypeCount)[] {
  const keys = ['decisive', 'count', 'suspected', 'tasks'] as const;
  return taxonomy.current
    .filter(({ id, pinned }) => pinned || types.has(id))
    .map((type) => ({ ...type, ...(types.get(type.id) ?? noRuns()) }))
    .sort((a, b) => keys.map((key) => b[key] - a[key]).find(Boolean) ?? 0);
}

/** This run's lessons, then those that a model or a person wrote for some type. */
function lessonsNow(
  stored: readonly Lesson[],
  kept: readonly Kept[],
  taxonomy: Taxonomy,
): LearnReport['lessons'] {
  const latest = new Map(stored.map((lesson) => [lesson.id, lesson]));
  const changes = new Map(kept.map(({ lesson, change }) => [lesson.id, change]));
  const others = stored.filter(
    ({ author, type, status }) => author !== 'code' && type && status !== 'retired',
  );
  return unique([...changes.keys(), ...others.map(({ id }) => id)]).flatMap((id) => {
    const lesson = latest.get(id);
    if (!lesson) return [];
    const type = taxonomy.type(lesson.type)?.id ?? lesson.type;
    return [{ ...lesson, type, text: lessonText(lesson), change: changes.get(id) ?? 'none' }];
  });
}

function detailed(
  type: FailureType & TypeCount,
  partsByType: ReadonlyMap<string | undefined, ReportedType[]>,
  lessons: readonly Lesson[],
  taxonomy: Taxonomy,
): CountedType {
  const partsOf = (id?: string): ReportedType[] => (id ? partsByType.get(id) : undefined) ?? [];
  const lessonsOf = (id?: string): string[] =>
    unique([
      ...lessons.filter((lesson) => id && lesson.type === id).map((lesson) => lesson.id),
      ...partsOf(id).flatMap(({ lesson }) => lesson ?? []),
    ]);
  const parts = partsOf(type.id);
  const own = lessonsOf(type.id);
  const ids = own.length > 0 ? own : lessonsOf(taxonomy.type(type.split?.from)?.id);
  // A run may show several of the merged types, so only the largest of their counts is certain.
  const most = (key: keyof ReportedType['seen']): number =>
    Math.max(0, ...parts.map(({ seen }) => seen[key] ?? 0));
  return {
    ...type,
    kind: parts.find(({ id }) => id === type.id)?.kind,
    seen: {
      failed: most('failed'),
      passed: most('passed'),
      unknown: most('unknown'),
      recovered: most('recovered'),
      ...(most('subAgents') > 0 && { subAgents: most('subAgents') }),
    },
    lesson: ids[0] ?? null,
    lessons: ids,
  };
}
