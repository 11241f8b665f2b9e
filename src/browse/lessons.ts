import { type Lesson, lessonStatuses, lessonText } from '../core/lesson.js';
import type { Store } from '../core/store.js';
import { readTaxonomy } from '../learn/taxonomy/taxonomy.js';
import { advisedOf } from '../lessons/recall/checks.js';
import { listProofs, proofFor, type ShownProof } from '../prove/proofs.js';
import { type Sighting, sightingsOf } from './sightings.js';
import { facetTerm } from './terms.js';

export interface ListedLesson
  extends Pick<
    Lesson,
    'id' | 'version' | 'status' | 'pinned' | 'author' | 'type' | 'check' | 'rule' | 'toolFix'
  > {
  text: string;
  /** The number of tasks that it was worked out from. */
  tasks: number;
  proof?: Pick<ShownProof, 'decision' | 'lift' | 'way' | 'stale'>;
}

export interface LessonView
  extends Omit<Lesson, 'sources' | 'evidence'>,
    Pick<ListedLesson, 'text' | 'tasks'> {
  evidence: Sighting[];
  /** Where checks run, it is no advice, and the agent reads it only when it is stopped. */
  waitsForCheck: boolean;
  /** Oldest first, here and in `proofs`. */
  versions: (Pick<Lesson, 'version' | 'status' | 'author' | 'reason' | 'pinned' | 'restores' | 'check'> & {
    text: string;
  })[];
  proofs: ShownProof[];
}

const most = { ofStatus: 1000, cited: 6 };

/** The best founded first. */
export async function lessonList(store: Store): Promise<ListedLesson[]> {
  const all = (await store.lessons.list()).sort((a, b) => tasksOf(b) - tasksOf(a));
  const kept = lessonStatuses.flatMap((status) =>
    all.filter((one) => one.status === status).slice(0, most.ofStatus),
  );
  return listed(store, kept);
}

export async function listed(store: Store, lessons: readonly Lesson[]): Promise<ListedLesson[]> {
  const [proofs, taxonomy] = await Promise.all([listProofs(lately(store)), readTaxonomy(store)]);
  return lessons.map((lesson) => {
    const { id, version, status, pinned, author, type, check, rule, toolFix } = lesson;
    const proof = proofFor(lesson, proofs);
    return {
      id,
      version,
      status,
      pinned,
      author,
      check,
      rule,
      toolFix,
      type: taxonomy.type(type)?.id,
      text: lessonText(lesson),
      tasks: tasksOf(lesson),
      proof: proof && { decision: proof.decision, lift: proof.lift, way: proof.way, stale: proof.stale },
    };
  });
}

export async function lessonView(store: Store, id: string): Promise<LessonView | undefined> {
  const versions = await store.lessons.versions(id);
  const lesson = versions.at(-1);
  if (!lesson) return undefined;
  const { sources: _, evidence, ...shown } = lesson;
  const type = (await readTaxonomy(store)).type(lesson.type)?.id;
  return {
    ...shown,
    type,
    text: lessonText(lesson),
    tasks: tasksOf(lesson),
    waitsForCheck: advisedOf([lesson], true).length === 0,
    evidence: await sightingsOf(store, evidence.slice(0, most.cited), type),
    versions: versions.map((one) => {
      const { version, status, author, reason, pinned, restores, check } = one;
      return { version, status, author, reason, pinned, restores, check, text: lessonText(one) };
    }),
    proofs: (await listProofs(lately(store))).filter(({ lessons }) => lessons.some((one) => one.id === id)),
  };
}

const tasksOf = ({ sources, evidence }: Lesson): number => sources?.length ?? evidence.length;

/** A proof is set against the latest runs. The catalogue knows which those are, so the rest need not be read. */
function lately(store: Store): Store {
  const heads: Store['traces']['heads'] = async function* () {
    const { runs } = await store.catalogue.find([facetTerm('state', 'top-level')], { limit: 50 });
    yield* store.traces.heads({ ids: runs.map(({ id }) => id) });
  };
  return { ...store, traces: { ...store.traces, heads } };
}
