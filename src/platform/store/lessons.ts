import { UnrepeatError } from '../../core/errors.js';
import {
  type Exposure,
  type Lesson,
  type LessonDraft,
  lessonStatuses,
  lessonText,
  noLogic,
} from '../../core/lesson.js';
import type { LessonStore } from '../../core/store.js';
import { redactedJson } from '../redaction/redact.js';
import { batches, type Database, now, type Sql, type TextSearch } from './database.js';
import { reachOf } from './reach.js';
import { tellingWords } from './words.js';

const parse = ({ body }: { body: string }): Lesson => JSON.parse(body);

const latest = (sql: Sql, agent: string) =>
  sql.selectFrom('lessons').select(['body', 'version']).where('agent', '=', agent);

export function lessonStore(database: Database, index: TextSearch): LessonStore {
  return {
    ...reading(database, index),
    ...writing(database, index),
    ...exposures(database),
    reach: () => reachOf(database),
  };
}

function reading(
  { agent, read }: Database,
  index: TextSearch,
): Pick<LessonStore, 'list' | 'unsearched' | 'versions' | 'history' | 'search'> {
  const withStatus = (statuses: readonly Lesson['status'][]) =>
    latest(read, agent).where('status', 'in', statuses).orderBy('id');
  const versions = () =>
    read.selectFrom('lesson_versions').select(['body', 'created_at']).where('agent', '=', agent);
  return {
    list: async (statuses = lessonStatuses) => (await withStatus(statuses).execute()).map(parse),
    unsearched: async (statuses) =>
      (await withStatus(statuses).where('is_unsearched', '=', 1).execute()).map(parse),
    versions: async (id) => (await versions().where('id', '=', id).orderBy('version').execute()).map(parse),
    async history() {
      const rows = await versions().orderBy('id').orderBy('version').execute();
      return rows.map((row) => ({ ...parse(row), at: row.created_at }));
    },
    search: async (text, limit, statuses = lessonStatuses) =>
      (await index.lessons(read, agent, text, limit, statuses)).map(parse),
  };
}

function writing({ agent, write }: Database, index: TextSearch): Pick<LessonStore, 'add' | 'edit'> {
  return {
    add(id, draft) {
      return write(async (sql) => {
        await expectValidLogic(draft);
        const existing = await latest(sql, agent).where('id', '=', id).executeTakeFirst();
        return existing ? parse(existing) : saveLesson(sql, agent, index, { version: 1, ...draft, id });
      });
    },

    edit({ id, version }, change) {
      return write(async (sql) => {
        await expectValidLogic(change);
        const current = await latest(sql, agent).where('id', '=', id).executeTakeFirst();
        if (current?.version !== version) {
          throw new UnrepeatError(
            `Lesson ${id} has changed since version ${version}. Read it again, then edit it.`,
          );
        }
        return saveLesson(sql, agent, index, nextVersion(parse(current), change));
      });
    },
  };
}

async function expectValidLogic(logic: Partial<LessonDraft>): Promise<void> {
  const { checkSchema, expectValid, logicSchema } = await import('./lesson-schema.js');
  expectValid(logicSchema.extend({ check: checkSchema.optional() }), logic);
}

/** A reason goes with the status that it was for, and logic with the words that were rendered from it. */
function nextVersion(current: Lesson, change: Partial<Lesson>): Lesson {
  const { reason, restores: _, ...kept } = current;
  const { when, rule, status = kept.status } = { ...kept, ...change };
  const isReworded = when !== kept.when || rule !== kept.rule;
  return {
    ...kept,
    ...(status === kept.status && { reason }),
    ...(isReworded && noLogic),
    ...change,
    id: kept.id,
    version: kept.version + 1,
  };
}

export async function saveLesson(sql: Sql, agent: string, index: TextSearch, given: Lesson): Promise<Lesson> {
  const body = redactedJson(given);
  const lesson = parse({ body });
  const { id, version, status } = lesson;
  const columns = { version, status, body, is_unsearched: Number(isUnsearched(lesson)) };
  await sql.insertInto('lesson_versions').values({ agent, id, version, body, created_at: now() }).execute();
  await sql
    .insertInto('lessons')
    .values({ agent, id, ...columns })
    .onConflict((on) => on.columns(['agent', 'id']).doUpdateSet(columns))
    .execute();
  await index.put(sql, agent, 'lesson', id, searchedWords(lesson));
  return lesson;
}

/** It is for every request, or has a cue such as "404" or "help", for which recall does not search. */
export const isUnsearched = ({ always = false, cues = [] }: Lesson): boolean =>
  always || cues.some((cue) => tellingWords(cue).length === 0);

export const searchedWords = (lesson: Lesson): string =>
  [lessonText(lesson), ...(lesson.cues ?? []), ...(lesson.tools ?? [])].join(' ');

export async function addExposures(sql: Sql, list: readonly (Exposure & { trace: string })[]): Promise<void> {
  for (const batch of batches(list)) {
    const rows = batch.map((exposure) => ({ ...exposure, shown: Number(exposure.shown) }));
    await sql
      .insertInto('exposures')
      .values(rows)
      .onConflict((on) => on.doNothing())
      .execute();
  }
}

function exposures({ agent, read, write }: Database): Pick<LessonStore, 'expose' | 'exposures' | 'wasDrawn'> {
  return {
    async wasDrawn(id) {
      const row = await read
        .selectFrom('exposures')
        .innerJoin('traces', 'traces.id', 'exposures.trace')
        .select('trace')
        .where('lesson', '=', id)
        .where('probability', '>', 0)
        .where('probability', '<', 1)
        .where('agent', '=', agent)
        .limit(1)
        .executeTakeFirst();
      return row !== undefined;
    },

    async expose(trace, list) {
      if (list.length === 0) return;
      await write((sql) =>
        addExposures(
          sql,
          list.map((exposure) => ({ ...exposure, trace })),
        ),
      );
    },

    async exposures(trajectory) {
      const rows = await read
        .selectFrom('exposures')
        .selectAll()
        .where('trace', '=', trajectory)
        .orderBy('lesson')
        .execute();
      return rows.map(({ lesson, version, shown, probability }) => ({
        lesson,
        version,
        shown: shown === 1,
        probability,
      }));
    },
  };
}
