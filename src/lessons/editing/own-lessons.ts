import { setImmediate } from 'node:timers/promises';
import { canonical, fingerprint } from '../../core/json.js';
import { type Lesson, type LessonCheck, type LessonDraft, lessonText, noLogic } from '../../core/lesson.js';
import { appendTo } from '../../core/lists.js';
import { type Scope, toScope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { findType } from '../../learn/taxonomy/find.js';
import { quarantined } from '../../learn/write/quarantine.js';
import { redacted } from '../../platform/redaction/redact.js';
import type { LessonContent } from '../../platform/store/lesson-schema.js';
import { readLessons } from '../files/read.js';
import { findLesson } from '../find.js';
import { blank, checked, tidied, withWhen } from './content.js';

/** What a person may write. An empty field removes it, as null does a check. */
export type Wording = Omit<LessonContent, 'check'> & { check?: LessonCheck | null };

export interface Added {
  lesson: Lesson;
  /** False where a lesson already had this text and check. That one is left as it is. */
  added: boolean;
}

const progressEvery = 200;

export async function addLesson(store: Store, wording: Wording): Promise<Added> {
  const draft = checked({ ...blank, ...(await resolved(store, wording)) });
  const [added] = await addAll(store, [{ draft: quarantined(draft) }], toScope({}));
  return added as Added;
}

/** The whole file is checked first, so a bad item adds nothing. */
export async function importLessons(
  store: Store,
  file: string,
  scope: Partial<Scope> = {},
): Promise<Added[]> {
  const entries = (await readLessons(file)).map(({ id, draft }) => {
    const status = draft.status === 'retired' || draft.status === 'quarantined' ? draft.status : 'active';
    return { id, draft: quarantined({ ...draft, status }) };
  });
  return addAll(store, entries, toScope(scope));
}

/** A file to serve from was reviewed, so its statuses and versions hold. */
export async function loadLessons(store: Store, file: string): Promise<void> {
  const entries = (await readLessons(file)).map(({ id, draft, version }) => ({
    id,
    draft: { ...draft, version },
  }));
  await addAll(store, entries, toScope({}));
}

/** New words make the lesson a person's, so `learn` leaves it alone. A proof was of the old words, so it lapses. */
export async function editLesson(store: Store, text: string, wording: Wording): Promise<Lesson> {
  return reworded(store, await findLesson(store, text), wording);
}

/** What was worked out for a lesson's `when` and `rule`, and may be false of others. */
const notWorkedOut = { ...noLogic, cues: undefined, tools: undefined };

/** The status that new words start from. A proof or a screen judged the old ones. */
const afresh: Partial<Record<Lesson['status'], Lesson['status']>> = {
  proven: 'active',
  quarantined: 'candidate',
};

/** Throws if `lesson` is not the latest version. */
export async function reworded(store: Store, lesson: Lesson, wording: Wording): Promise<Lesson> {
  const given = await resolved(store, wording);
  const { when, rule } = { ...lesson, ...given };
  const isNewRule = when !== lesson.when || rule !== lesson.rule;
  const losesCheck = isNewRule && (await isCheckByCode(store, lesson));
  const change = { ...(isNewRule && notWorkedOut), ...(losesCheck && { check: undefined }), ...given };
  const next = checked({ ...lesson, ...change });
  if (canonical(next) === canonical(lesson)) return lesson;
  // A direction is what the agent reads in place of the rule.
  const isSameText = lessonText(next) === lessonText(lesson) && next.direction === lesson.direction;
  if (isSameText && isSameCheck(next, lesson))
    return store.lessons.edit(lesson, { ...change, author: 'person' });
  const unjudged = { ...next, status: afresh[next.status] ?? next.status, reason: undefined };
  const { status, reason } = quarantined<LessonDraft>(unjudged);
  return store.lessons.edit(lesson, { ...change, status, reason, author: 'person' });
}

const isSameCheck = (a: LessonContent, b: LessonContent): boolean =>
  canonical(a.check) === canonical(b.check);

/** Code's check restates code's rule, so it may be false of another. */
async function isCheckByCode({ lessons }: Store, lesson: Lesson): Promise<boolean> {
  const first = lesson.check && (await lessons.versions(lesson.id)).find((one) => isSameCheck(one, lesson));
  return first?.author === 'code';
}

/** Tidied, with the id of the type that it names. */
async function resolved(store: Store, { check, ...wording }: Wording): Promise<LessonContent> {
  const given = tidied({ ...wording, check: check ?? undefined });
  const content = withWhen({ ...given, ...(check === null && { check: undefined }) });
  if (!content.type) return content;
  return { ...content, type: findType(await store.taxonomy.types(), content.type).id };
}

/** A lesson keeps the id that it came with, unless another lesson has it. */
async function addAll(
  { lessons }: Store,
  entries: readonly { draft: LessonDraft; id?: string }[],
  { signal, emit }: Scope,
): Promise<Added[]> {
  const stored = await lessons.list();
  const byText = new Map<string, Lesson[]>();
  for (const lesson of stored) appendTo(byText, lessonText(lesson), lesson);
  const ids = new Set(stored.map(({ id }) => id));
  const results: Added[] = [];
  for (const entry of entries) {
    const text = lessonText(redacted(entry.draft));
    const twin = byText.get(text)?.findLast((one) => !entry.draft.check || isSameCheck(one, entry.draft));
    let id = entry.id ?? fingerprint(text, 8);
    while (ids.has(id)) id = fingerprint([text, id], 8);
    const lesson = twin ?? (await lessons.add(id, entry.draft));
    if (!twin) appendTo(byText, text, lesson);
    ids.add(lesson.id);
    results.push({ lesson, added: !twin });
    if (results.length % progressEvery > 0) continue;
    await setImmediate();
    signal.throwIfAborted();
    emit({ type: 'progress', label: 'Saving', done: results.length, total: entries.length });
  }
  return results;
}
