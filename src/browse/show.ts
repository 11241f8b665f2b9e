import { UsageError } from '../core/errors.js';
import { type Evidence, type Lesson, lessonText } from '../core/lesson.js';
import type { Store } from '../core/store.js';
import type { FailureType } from '../core/taxonomy.js';
import { census, noRuns, type TypeCount } from '../learn/taxonomy/census.js';
import { readTaxonomy } from '../learn/taxonomy/taxonomy.js';
import { find } from '../lessons/find.js';
import { listProofs, type ShownProof } from '../prove/proofs.js';
import { counterpart, lessonsFor, type ShownRun, showRun } from './show-run.js';

export interface ShownType extends FailureType, TypeCount {
  /** The types that were merged into it, and those that were split from it. */
  merged: FailureType[];
  parts: FailureType[];
  lessons: ShownRun['lessons'];
}

export interface ShownLesson extends Lesson {
  text: string;
  typeName?: string;
  /** Its evidence, with the source's names for each run. */
  cited: (Evidence & { task?: string; trial?: number })[];
  /** Oldest first. */
  versions: Lesson[];
  proofs: ShownProof[];
}

export type Shown =
  | { kind: 'trajectory'; run: ShownRun; beside?: ShownRun }
  | { kind: 'type'; type: ShownType }
  | { kind: 'lesson'; lesson: ShownLesson };

/** Whatever `text` names, as `find` reads it. A `beside` of true chooses the other trial. */
export async function show(store: Store, text: string, beside?: string | true): Promise<Shown> {
  const { kind, id } = await find(store, text, ['trajectory', 'type', 'lesson']);
  if (kind !== 'trajectory' && beside)
    throw new UsageError(`${text} is a ${kind}, and --beside compares runs. Leave it out, or name a run.`);
  if (kind === 'type') return { kind, type: await showType(store, id) };
  if (kind === 'lesson') return { kind, lesson: await showLesson(store, id) };
  const run = await showRun(store, id);
  const other = beside === true ? await counterpart(store, run) : beside;
  return { kind, run, beside: other === undefined ? undefined : await showRun(store, other) };
}

async function showType(store: Store, id: string): Promise<ShownType> {
  const { taxonomy, types } = await census(store);
  return {
    ...(taxonomy.type(id) as FailureType),
    ...(types.get(id) ?? noRuns()),
    merged: (await store.taxonomy.types()).filter(
      (type) => type.mergedInto && taxonomy.type(type.id)?.id === id,
    ),
    parts: taxonomy.current.filter((type) => type.id !== id && taxonomy.type(type.split?.from)?.id === id),
    lessons: await lessonsFor(store, taxonomy, [id]),
  };
}

async function showLesson(store: Store, id: string): Promise<ShownLesson> {
  const versions = await store.lessons.versions(id);
  const lesson = versions.at(-1) as Lesson;
  const type = (await readTaxonomy(store)).type(lesson.type);
  const names = new Map<string, { task?: string; trial?: number }>();
  for await (const head of store.traces.heads({ ids: lesson.evidence.map(({ trajectory }) => trajectory) }))
    names.set(head.id, { task: head.task, trial: head.source.trial });
  const cited = lesson.evidence.map((evidence) => ({ ...evidence, ...names.get(evidence.trajectory) }));
  return {
    ...lesson,
    text: lessonText(lesson),
    type: type?.id ?? lesson.type,
    typeName: type?.name,
    cited,
    versions,
    proofs: (await listProofs(store)).filter(({ lessons }) => lessons.some((one) => one.id === id)),
  };
}
