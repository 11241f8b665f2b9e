import {
  type Advice,
  adviceIn,
  defaultAdviceTokens,
  directionsText,
  generalText,
  lessonsHeading,
  listUnder,
} from '../../core/advice.js';
import { approved, type Lesson, type LessonStatus, lessonText } from '../../core/lesson.js';
import { uniqueBy } from '../../core/lists.js';
import type { Store } from '../../core/store.js';
import { estimateTokens } from '../../platform/models/fit.js';
import { tellingWords } from '../../platform/store/words.js';
import { advisedOf } from './checks.js';
import { cuedBy } from './cued.js';
import { applying, directionFor, type Teaching } from './directions.js';
import { type Directed, disputedAmong, listedByPart } from './errands.js';
import { gistOf, isNearDuplicate, overlap } from './likeness.js';

export type Recallable = Pick<Store, 'lessons' | 'reflections' | 'vectors'>;

/** The task as an embedder sees it. */
export interface Meaning {
  embedder: string;
  vector: Float32Array;
  /** The least cosine at which a lesson fits. */
  similarity?: number;
}

export interface RecallOptions {
  /** A hard cap on the advice. The default is 400. */
  maxTokens?: number;
  /** The default leaves out candidates, which nobody has approved or proved. */
  statuses?: readonly LessonStatus[];
  /** Without it, lessons are found by their words alone. */
  meaning?: Meaning;
  /** How many reflections on like tasks may follow the lessons. They hold those tasks' details. The default is 0. */
  reflections?: number;
  /** The caller runs the lessons' checks, so a lesson that waits for its check is left out. @internal */
  runsChecks?: boolean;
  /** What the agent has been told already. */
  told?: { lessons: readonly string[]; text: string };
  /** The same as data, which is read in place of `told.text`. @internal */
  earlier?: readonly Advice[];
}

export interface Recalled {
  lessons: Lesson[];
  /** Empty when nothing fits the task. */
  advice: string;
  /** The orders about this very request, with which the lessons in `advice` end. */
  directions?: string[];
  /** The ids of the lessons that are not given as directions, since their words fit another. @internal */
  disputed?: string[];
}

/** What the advice is worded for. */
interface Occasion {
  request?: string;
  disputed?: string[];
}

export const defaultTokens = defaultAdviceTokens;

const reflectionsHeading = 'Notes on failed attempts at like tasks, whose details differ from this one:';
const considered = { byWords: 50, byMeaning: 10 };
const defaultSimilarity = 0.3;
const likeTask = 0.5;

/** The lessons that bear on a task, best first. */
export async function recallLessons(
  store: Recallable,
  input: string,
  options: RecallOptions = {},
): Promise<Recalled> {
  const { maxTokens = defaultTokens, statuses = approved, meaning, reflections = 0, told } = options;
  const words = tellingWords(input);
  const nearness = { limit: considered.byMeaning, floor: meaning?.similarity ?? defaultSimilarity, statuses };
  const [unsearched, byWords, byMeaning, notes] = await Promise.all([
    store.lessons.unsearched(statuses),
    store.lessons.search(words.join(' '), considered.byWords, statuses),
    meaning ? store.vectors.nearest(meaning.embedder, meaning.vector, nearness) : [],
    reflections > 0 ? store.reflections.search(words.join(' '), considered.byWords) : [],
  ]);

  const always = unsearched.filter((lesson) => lesson.always);
  const cued = cuedBy(
    input,
    uniqueBy([...byWords, ...unsearched], ({ id }) => id),
  );
  const ranked = uniqueBy([...always, ...fused(cued, byMeaning)], ({ id }) => id);
  // A direction was about an earlier request, so it is given again.
  const isNew = (lesson: Lesson): boolean =>
    !told?.lessons.includes(lesson.id) || directionFor(input, lesson) !== undefined;
  const said = generalText(options.earlier ?? adviceIn(told?.text ?? ''));
  const offered = applying(input, advisedOf(ranked, options.runsChecks)).filter(isNew);
  const recalled = fitted(maxTokens, offered, { ...occasionOf(input, cued), said });

  const like = notes.flatMap((note) => (overlap(note.input, input) >= likeTask ? note.text : []));
  const withNotes = (texts: readonly string[]): string =>
    lines(recalled.advice, listUnder(reflectionsHeading, texts));
  const fit = (texts: readonly string[]): boolean =>
    texts.length <= reflections && estimateTokens(withNotes(texts)) <= maxTokens;
  const kept = distinct(like, (text) => text, said, fit);
  return { ...recalled, advice: withNotes(kept) };
}

const lines = (...texts: string[]): string => texts.filter(Boolean).join('\n');

function occasionOf(request: string, cued: readonly Lesson[]): Occasion {
  const disputed = disputedAmong(request, cued).map(({ id }) => id);
  return disputed.length > 0 ? { request, disputed } : { request };
}

/** Given the request, the lessons that code can apply to it become directions. */
function composed(
  lessons: readonly (Teaching & { id?: string })[],
  { request, disputed }: Occasion,
): { text: string; directions?: string[] } {
  const general: string[] = [];
  const directed: Directed[] = [];
  for (const lesson of lessons) {
    const mayDirect = request !== undefined && !disputed?.includes(lesson.id ?? '');
    const direction = mayDirect && directionFor(request, lesson);
    if (direction) directed.push({ lesson, direction });
    else general.push(lessonText(lesson));
  }
  const directions = listedByPart(request ?? '', directed);
  const text = lines(listUnder(lessonsHeading, general), directionsText(directions));
  return directions.length > 0 ? { text, directions } : { text };
}

export const adviceOf = (lessons: readonly Teaching[], request?: string): string =>
  composed(lessons, { request }).text;

const fitting = (request: string, lessons: readonly Lesson[]): Lesson[] =>
  applying(request, cuedBy(request, lessons));

/** Those that could act on a task: by their advice, or by a check, which runs whatever was asked. */
export const mayAct = (request: string, lessons: readonly Lesson[]): boolean =>
  lessons.some(({ check }) => check) || fitting(request, lessons).length > 0;

/** What recall would give if it had only these lessons. */
export const adviceFrom = (lessons: readonly Lesson[], request: string): string =>
  fitted(defaultTokens, fitting(request, lessons), occasionOf(request, cuedBy(request, lessons))).advice;

/** The advice with only some of its lessons. No other takes a freed place, so one draw never changes another's. */
export function keepingOnly(recalled: Recalled, kept: readonly Lesson[], request: string): Advice {
  const { lessons, advice, disputed } = recalled;
  const notes = advice.slice(composed(lessons, { request, disputed }).text.length).trimStart();
  const { text, ...rest } = composed(kept, { request, disputed });
  return { text: lines(text, notes), ...rest };
}

/** As many of the lessons as fit, in the order given. A model's untried lesson gets only the room that is left. */
export function fitted(
  maxTokens: number,
  offered: readonly Lesson[],
  { said = '', ...occasion }: Occasion & { said?: string } = {},
): Recalled {
  const isUntried = ({ author, status }: Lesson): number =>
    Number(author === 'model' && status === 'candidate');
  const ordered = offered.toSorted((a, b) => isUntried(a) - isUntried(b));
  const fit = (some: readonly Lesson[]): boolean =>
    estimateTokens(composed(some, occasion).text) <= maxTokens;
  const lessons = distinct(ordered, lessonText, said, fit);
  const { text, ...rest } = composed(lessons, occasion);
  const { disputed } = occasion;
  return { lessons, advice: text, ...rest, ...(disputed && { disputed }) };
}

/** Takes each item that still fits and says something new. */
function distinct<Item>(
  offered: readonly Item[],
  textOf: (item: Item) => string,
  told: string,
  fit: (items: readonly Item[]) => boolean,
): Item[] {
  const taken: Item[] = [];
  const said = offered.length > 0 ? told.split('\n- ').slice(1).map(gistOf) : [];
  for (const item of offered) {
    const gist = fit([...taken, item]) && gistOf(textOf(item));
    if (!gist || said.some((other) => isNearDuplicate(gist, other))) continue;
    taken.push(item);
    said.push(gist);
  }
  return taken;
}

/** Reciprocal rank fusion (Cormack et al., 2009), which needs no common scale. */
function fused(...rankings: readonly Lesson[][]): Lesson[] {
  const scored = new Map<string, { lesson: Lesson; score: number }>();
  for (const [rank, lesson] of rankings.flatMap((ranking) => [...ranking.entries()]))
    scored.set(lesson.id, { lesson, score: (scored.get(lesson.id)?.score ?? 0) + 1 / (60 + rank) });
  return [...scored.values()].sort((a, b) => b.score - a.score).map(({ lesson }) => lesson);
}
