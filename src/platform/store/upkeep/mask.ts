import { sql as raw } from 'kysely';
import { approved, type Lesson } from '../../../core/lesson.js';
import { mapStrings } from '../../../core/map-strings.js';
import { bareRule } from '../../language/lesson-words.js';
import { type Backend, databaseOf } from '../backend.js';
import { noteChanges } from '../browse/changes.js';
import { unlist } from '../browse/relist.js';
import type { Sql } from '../database.js';
import { saveLesson, searchedWords } from '../lessons.js';
import { keyOf, type Table } from './catalogue.js';
import { maskAdvice } from './mask-advice.js';
import { ofAgent, pagesOf } from './pages.js';
import {
  type Masking,
  maskedBody,
  mayQuote,
  type QuotingTable,
  quotingTables,
  withNewIds,
} from './quotations.js';

/** By their ids from now on. */
export interface Masked {
  lessons: string[];
  types: string[];
  quarantined: string[];
}

interface Change<Body = Lesson> {
  row: Record<string, string>;
  before: Body;
  after: Body;
}

/** Takes the own words of the runs that go out of all that stays. */
export async function mask(
  sql: Sql,
  backend: Backend,
  agent: string,
  masking: Masking & { isGoing(trace: string): boolean },
): Promise<Masked> {
  const changes = {} as Record<QuotingTable, Change[]>;
  for (const table of quotingTables) changes[table] = await rewrite(sql, agent, table, masking);
  await maskAdvice(sql, agent, masking);
  await reindex(sql, backend, agent, changes, masking);

  const quarantined: string[] = [];
  for (const { before, after } of changes.lessons) {
    const isSupported = after.evidence.some(
      ({ trajectory, pruned }) => !pruned && !masking.isGoing(trajectory),
    );
    const isSameRule = before.when === after.when && bareRule(before) === bareRule(after);
    if (isSupported || isSameRule || !approved.includes(after.status)) continue;
    const reason =
      'Pruning removed words from its rule, and no stored run supports it any more. Edit it, then approve it.';
    const next = { ...after, restores: undefined, version: after.version + 1, reason };
    await saveLesson(sql, agent, backend.text, { ...next, status: 'quarantined' });
    quarantined.push(after.id);
  }
  const idsIn = (some: readonly Change[]): string[] => [...new Set(some.map(({ after }) => after.id))].sort();
  return { lessons: idsIn(changes.lesson_versions), types: idsIn(changes.failure_types), quarantined };
}

async function rewrite(sql: Sql, agent: string, table: QuotingTable, masking: Masking): Promise<Change[]> {
  const changes: Change[] = [];
  for await (const page of pagesOf(sql, table, ofAgent(agent)))
    for (const row of page) {
      const before = JSON.parse(row.body);
      const masked = mayQuote(row, masking.siblings) ? maskedBody(table, before, masking) : before;
      const after = withNewIds(table, masked, masking);
      if (after === before) continue;
      await update(sql, table, row, { body: JSON.stringify(after), ...('id' in row && { id: after.id }) });
      changes.push({ row: Object(row), before, after });
    }
  return changes;
}

async function update(sql: Sql, table: Table, row: object, values: Record<string, string>): Promise<void> {
  const equals = (column: string, value: unknown) => raw`${raw.ref(column)} = ${value}`;
  const settings = Object.entries(values).map(([column, value]) => equals(column, value));
  const key = keyOf(table).map((column) => equals(column, Object(row)[column]));
  await raw`update ${raw.table(table)} set ${raw.join(settings)} where ${raw.join(key, raw` and `)}`.execute(
    sql,
  );
}

/** Search indexes, vectors and listings were made from the old words. */
async function reindex(
  sql: Sql,
  backend: Backend,
  agent: string,
  changes: Record<QuotingTable, Change[]>,
  { typeIds, lessonIds }: Masking,
): Promise<void> {
  const { text, terms } = backend;
  for (const { before, after } of changes.lessons) {
    await text.forget(sql, agent, 'lesson', before.id);
    await text.put(sql, agent, 'lesson', after.id, searchedWords(after));
  }
  for (const id of new Set(changes.lesson_versions.map(({ before }) => before.id))) {
    await backend.vectors(databaseOf(backend, agent)).forget(sql, id);
    await sql.deleteFrom('lesson_vectors').where('agent', '=', agent).where('id', '=', id).execute();
  }
  const own = sql.selectFrom('traces').select('id').where('agent', '=', agent);
  for (const [id, lesson] of lessonIds)
    await sql
      .updateTable('exposures')
      .set({ lesson })
      .where('lesson', '=', id)
      .where('trace', 'in', own)
      .execute();
  for (const { row, after } of changes.reflections)
    await text.put(sql, agent, 'task', row.task_key as string, Object(after).input);

  const stale = changes.diagnoses.map(({ row }) => row.trace as string);
  for await (const page of typeIds.size > 0 ? pagesOf(sql, 'listings', ofAgent(agent)) : [])
    for (const { trace, body } of page) {
      const { faults } = JSON.parse(body).listing;
      if (mapStrings(faults, (type) => typeIds.get(type) ?? type) !== faults) stale.push(trace);
    }
  await unlist(sql, agent, terms, stale);
  await noteChanges(sql, [...new Set(stale)]);
}
