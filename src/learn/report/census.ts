import { type Lesson, lessonText } from '../../core/lesson.js';
import { unique } from '../../core/lists.js';
import type { Store } from '../../core/store.js';
import type { FailureType } from '../../core/taxonomy.js';
import { groupedBy } from '../examine/lookups.js';
import { type Census, census, noRuns, type TypeCount } from '../taxonomy/census.js';
import type { Slicing } from '../taxonomy/slices.js';
import type { Taxonomy } from '../taxonomy/taxonomy.js';
import type { CodeReport, CountedType, LearnReport, ReportedType } from './index.js';

/**
 * Completes a report from what the store now holds: every author's verdicts, diagnoses and lessons, read
 * through the taxonomy. Call it last. A lesson that is in `report.lessons` keeps its `change`.
 */
export async function withCensus(store: Store, report: CodeReport, slicing?: Slicing): Promise<LearnReport> {
  const found = await census(store, slicing);
  const { taxonomy, outcomes, labels, verdictsBy, trends } = found;
  const lessons = lessonsNow(await store.lessons.list(), report, taxonomy);
  const byCode = [...report.types, ...report.otherFindings];
  const partsByType = groupedBy(byCode, ({ id }) => taxonomy.type(id)?.id);
  const types = countedTypes(found).map((type) => detailed(type, partsByType, lessons, taxonomy));
  const shown = new Set<string | undefined>(types.map(({ id }) => id));
  const divided = new Set(types.map(({ split }) => split?.from));
  const diagnosed = labels.code + labels.model + labels.person;
  const count = outcomes.failed - diagnosed;
  return {
    ...report,
    ...{ failures: outcomes.failed, passes: outcomes.passed, unknown: outcomes.unknown, diagnosed },
    unexplained: { count, share: count && count / outcomes.failed, examples: found.unexplained },
    ...{ labels, verdictsBy, types, trends, lessons },
    unmatchedOutcomes: (await store.outcomes.match()).unmatched,
    // A type whose runs all went to its parts was blamed, so it is no mere finding.
    otherFindings: byCode.filter(({ id }) => !shown.has(taxonomy.type(id)?.id) && !divided.has(id)),
  };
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
  report: CodeReport,
  taxonomy: Taxonomy,
): LearnReport['lessons'] {
  const latest = new Map(stored.map((lesson) => [lesson.id, lesson]));
  const changes = new Map(report.lessons.map(({ id, change }) => [id, change]));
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
    Math.max(0, ...parts.map(({ seen }) => seen[key]));
  return {
    ...type,
    kind: parts.find(({ id }) => id === type.id)?.kind,
    seen: {
      failed: most('failed'),
      passed: most('passed'),
      unknown: most('unknown'),
      recovered: most('recovered'),
    },
    lesson: ids[0] ?? null,
    lessons: ids,
  };
}
