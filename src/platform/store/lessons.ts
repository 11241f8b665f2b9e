import { UnrepeatError } from '../../core/errors.js';
import { type Exposure, type Lesson, lessonStatuses, lessonText } from '../../core/lesson.js';
import type { LessonStore } from '../../core/store.js';
import { redactedJson } from '../redaction/redact.js';
import { batches, type Database, now, type Sql, type TextSearch } from './database.js';

const parse = ({ body }: { body: string }): Lesson => JSON.parse(body);

export function lessonStore(database: Database, index: TextSearch): LessonStore {
  const { agent, read, write } = database;
  const lessons = (sql: Sql) =>
    sql.selectFrom('lessons').select(['body', 'version']).where('agent', '=', agent);

  return {
    list: async (statuses = lessonStatuses) =>
      (await lessons(read).where('status', 'in', statuses).orderBy('id').execute()).map(parse),

    add: (id, draft) =>
      write(async (sql) => {
        const existing = await lessons(sql).where('id', '=', id).executeTakeFirst();
        return existing ? parse(existing) : saveLesson(sql, agent, index, { version: 1, ...draft, id });
      }),

    edit: (lesson, change) =>
      write(async (sql) => {
        const { id, version } = lesson;
        const current = await lessons(sql).where('id', '=', id).executeTakeFirst();
        if (current?.version !== version) {
          throw new UnrepeatError(
            `Lesson ${id} has changed since version ${version}. Read it again, then edit it.`,
          );
        }
        const { reason, restores: _, ...kept } = parse(current);
        const stays = (change.status ?? kept.status) === kept.status;
        return saveLesson(sql, agent, index, {
          ...kept,
          ...(stays && { reason }),
          ...change,
          id,
          version: version + 1,
        });
      }),

    async versions(id) {
      const query = read.selectFrom('lesson_versions').select('body').where('agent', '=', agent);
      return (await query.where('id', '=', id).orderBy('version').execute()).map(parse);
    },

    async history() {
      const query = read
        .selectFrom('lesson_versions')
        .select(['body', 'created_at'])
        .where('agent', '=', agent);
      const rows = await query.orderBy('id').orderBy('version').execute();
      return rows.map((row) => ({ ...parse(row), at: row.created_at }));
    },

    search: async (text, limit, statuses = lessonStatuses) =>
      (await index.lessons(read, agent, text, limit, statuses)).map(parse),

    ...exposures(database),
  };
}

export async function saveLesson(sql: Sql, agent: string, index: TextSearch, given: Lesson): Promise<Lesson> {
  const body = redactedJson(given);
  const lesson = parse({ body });
  const { id, version, status } = lesson;
  await sql.insertInto('lesson_versions').values({ agent, id, version, body, created_at: now() }).execute();
  await sql
    .insertInto('lessons')
    .values({ agent, id, version, status, body })
    .onConflict((on) => on.columns(['agent', 'id']).doUpdateSet({ version, status, body }))
    .execute();
  await index.put(sql, agent, 'lesson', id, searchedWords(lesson));
  return lesson;
}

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
