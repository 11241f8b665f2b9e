import { setImmediate } from 'node:timers/promises';
import { UnrepeatError, UsageError } from '../../core/errors.js';
import { canonical, fingerprint, type Json } from '../../core/json.js';
import { type Lesson, type LessonDraft, lessonStatuses, lessonText } from '../../core/lesson.js';
import { type Scope, toScope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { findType } from '../../learn/taxonomy/find.js';
import { quarantined } from '../../learn/write/quarantine.js';
import { withoutFormulaGuard } from '../../platform/files/csv.js';
import { type Item, readList } from '../../platform/files/list-file.js';
import { forbids } from '../../platform/parsing/statements.js';
import { redacted } from '../../platform/redaction/redact.js';
import { fromBullet } from '../files/formats.js';
import { lessonSection } from '../files/marked-section.js';
import { findLesson } from '../find.js';

/** What a person may write. An empty `when`, `example` or `type` removes it. */
export type Wording = Partial<Pick<LessonDraft, 'when' | 'rule' | 'example' | 'type' | 'cues'>>;

export interface Added {
  lesson: Lesson;
  /** False where a lesson already had this text. That one is left as it is. */
  added: boolean;
}

const longest = 4000;

export async function addLesson(store: Store, wording: Wording): Promise<Added> {
  const draft = quarantined(checked({ ...blank, ...(await tidied(store, wording)) }));
  return (await addAll(store, [{ draft }], toScope({})))[0] as Added;
}

/** The whole file is checked first, so a bad item adds nothing. */
export async function importLessons(
  store: Store,
  file: string,
  scope: Partial<Scope> = {},
): Promise<Added[]> {
  const entries = (await lessonsIn(file)).map(({ id, draft }) => {
    const status = draft.status === 'retired' || draft.status === 'quarantined' ? draft.status : 'active';
    return { id, draft: quarantined({ ...draft, status }) };
  });
  return addAll(store, entries, toScope(scope));
}

/** A file to serve from was reviewed, so its statuses and versions hold. */
export async function loadLessons(store: Store, file: string): Promise<void> {
  const entries = (await lessonsIn(file)).map(({ id, draft, version }) => ({
    id,
    draft: { ...draft, version },
  }));
  await addAll(store, entries, toScope({}));
}

async function lessonsIn(file: string): Promise<(ImportedLesson & { version: number })[]> {
  const items = await readList(file, {
    key: ['text', 'lesson', 'rule'],
    within: ['lessons'],
    part: lessonSection,
    fromText: (head, rest, lead = '') => ({
      text: (forbids(lead) ? `${lead}: ` : '') + fromBullet(`${head} ${rest}`),
    }),
  });
  return items.map(entryOf);
}

/** New words make the lesson a person's, so `learn` leaves it alone. A proof was of the old words, so it lapses. */
export async function editLesson(store: Store, text: string, wording: Wording): Promise<Lesson> {
  return reworded(store, await findLesson(store, text), wording);
}

/** Throws if `lesson` is not the latest version. */
export async function reworded(store: Store, lesson: Lesson, wording: Wording): Promise<Lesson> {
  const change = await tidied(store, wording);
  const next = checked({ ...lesson, ...change });
  if (canonical(next) === canonical(lesson)) return lesson;
  if (lessonText(next) === lessonText(lesson))
    return store.lessons.edit(lesson, { ...change, author: 'person' });
  const { status, reason } = quarantined({
    ...next,
    status: next.status === 'proven' ? 'active' : next.status,
  });
  return store.lessons.edit(lesson, { ...change, status, reason, author: 'person' });
}

const blank: LessonDraft = { rule: '', evidence: [], author: 'person', status: 'active' };

const situation = (when?: string): string | undefined =>
  when?.trim().replace(/^when\s+|[:,]$/gi, '') || undefined;

async function tidied(store: Store, { when, rule, example, type, cues }: Wording): Promise<Wording> {
  return {
    ...(cues !== undefined && { cues }),
    ...(when !== undefined && { when: situation(when) }),
    ...(rule !== undefined && { rule: rule.trim() }),
    ...(example !== undefined && { example: example.trim() || undefined }),
    ...(type !== undefined && { type: type ? findType(await store.taxonomy.types(), type).id : undefined }),
  };
}

function checked(draft: LessonDraft, place?: string): LessonDraft {
  const isLong = lessonText(draft).length > longest;
  if (draft.rule && !isLong) return draft;
  const problem = isLong
    ? `A lesson may have up to ${longest} characters. Split this one.`
    : 'A lesson needs some text.';
  throw place ? new UnrepeatError(`${place}: ${problem}`) : new UsageError(problem);
}

interface ImportedLesson {
  draft: LessonDraft;
  id?: string;
}

function entryOf({ place, values }: Item): ImportedLesson & { version: number } {
  const word = (value?: Json): string | undefined =>
    typeof value === 'object' || value === undefined ? undefined : withoutFormulaGuard(`${value}`.trim());
  const words = (value?: Json): string[] | undefined =>
    Array.isArray(value) ? value.flatMap((one) => word(one) ?? []) : word(value)?.split(/\s*[,;]\s*/);
  const whole = word(values.text ?? values.lesson);
  const parts = {
    when: situation(word(values.when)),
    rule: word(values.rule) ?? whole ?? '',
    example: word(values.example),
  };
  // An exported lesson has both its text and its parts. If they differ, it is the text that was changed by hand.
  const wording = whole && values.rule && lessonText(parts) !== whole ? { rule: whole } : parts;
  const status = lessonStatuses.find((one) => one === word(values.status)?.toLowerCase()) ?? 'active';
  const draft: LessonDraft = {
    ...blank,
    ...wording,
    status,
    reason: word(values.reason),
    type: word(values.type),
    tools: words(values.tools),
    cues: words(values.cues),
    pinned: /^(?:true|yes|1)$/i.test(word(values.pinned) ?? '') || undefined,
  };
  return {
    draft: checked(draft, place),
    id: /^\w[\w.-]{0,63}$/.exec(word(values.id) ?? '')?.[0],
    version: Number(/^[1-9]\d{0,8}$/.exec(word(values.version) ?? '') ?? 1),
  };
}

/** A lesson keeps the id that it came with, unless another lesson has it. */
async function addAll(
  { lessons }: Store,
  entries: readonly ImportedLesson[],
  { signal, emit }: Scope,
): Promise<Added[]> {
  const stored = await lessons.list();
  const byText = new Map(stored.map((lesson) => [lessonText(lesson), lesson]));
  const ids = new Set(stored.map(({ id }) => id));
  const results: Added[] = [];
  for (const entry of entries) {
    const text = lessonText(redacted(entry.draft));
    const twin = byText.get(text);
    let id = entry.id ?? fingerprint(text, 8);
    while (ids.has(id)) id = fingerprint([text, id], 8);
    const lesson = twin ?? (await lessons.add(id, entry.draft));
    byText.set(text, lesson);
    ids.add(lesson.id);
    if (results.push({ lesson, added: !twin }) % 200 > 0) continue;
    await setImmediate();
    signal.throwIfAborted();
    emit({ type: 'progress', label: 'Saving', done: results.length, total: entries.length });
  }
  return results;
}
