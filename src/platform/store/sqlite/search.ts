import { type RawBuilder, sql as raw } from 'kysely';
import { fingerprint } from '../../../core/json.js';
import type { Sql, TextSearch } from '../database.js';
import { mostMatches, queryWords, type Searched, spaced } from '../words.js';

export const searchTables = ['lesson', 'task']
  .map(
    (kind) =>
      `create virtual table ${kind}_words using fts5(id unindexed, words, tokenize = 'porter unicode61')`,
  )
  .join(';');

export const fullText: TextSearch = {
  async put(sql, agent, kind, id, words) {
    const row = rowOf(agent, fingerprint(id, 11));
    await raw`insert or replace into ${tableOf(kind)} (rowid, id, words)
      values (${row}, ${id}, ${spaced(words).replace(/\p{C}/gu, ' ')})`.execute(sql);
  },

  async forget(sql, agent, kind, id) {
    await raw`delete from ${tableOf(kind)} where rowid = ${rowOf(agent, fingerprint(id, 11))}`.execute(sql);
  },

  lessons: (sql, agent, text, limit, statuses) =>
    search(
      sql,
      agent,
      'lesson',
      text,
      limit,
      raw`lessons on lessons.id = found.id and status in (${raw.join(statuses)})`,
    ),

  reflections: (sql, agent, text, limit) =>
    search(sql, agent, 'task', text, limit, raw`reflections on task_key = found.id`),
};

/** A deleted row's words stay in the index until its parts are merged. */
export async function mergeIndexes(sql: Sql): Promise<void> {
  for (const table of [tableOf('lesson'), tableOf('task'), raw.raw('run_terms')])
    await raw`insert into ${table} (${table}) values ('optimize')`.execute(sql);
}

const tableOf = (kind: Searched): RawBuilder<unknown> => raw.raw(`${kind}_words`);

/** An agent's rows lie side by side, so a search reads no other's. */
const rowOf = (agent: string, hex: string): RawBuilder<unknown> =>
  raw`cast(${String(BigInt(`0x${fingerprint(agent, 5)}${hex}`) / 2n)} as integer)`;

async function search(
  sql: Sql,
  agent: string,
  kind: Searched,
  text: string,
  limit: number,
  joined: RawBuilder<unknown>,
): Promise<{ body: string }[]> {
  const words = queryWords(text).map((word) => `"${word}"`);
  if (words.length === 0) return [];
  const [table, first, last] = [tableOf(kind), rowOf(agent, '0'.repeat(11)), rowOf(agent, 'f'.repeat(11))];
  const matching = (query: unknown): RawBuilder<unknown> =>
    raw`from ${table} where ${table} match ${query} and ${table}.rowid between ${first} and ${last} limit ${mostMatches}`;
  const rarest = raw`select group_concat(word, ' OR ') from (
    select word, count, sum(count) over (order by count, key) as matches from counted where count > 0
  ) where matches < ${mostMatches}`;
  const { rows } = await raw<{ body: string }>`with counted as materialized (
      select key, value as word, (select count(*) from (select 1 ${matching(raw`value`)})) as count
      from json_each(${JSON.stringify(words)})
    )
    select body from (select id, rank as place ${matching(raw`coalesce((${rarest}), ${words.join(' OR ')})`)}) as found
    cross join ${joined} and agent = ${agent} order by place, found.id limit ${limit}`.execute(sql);
  return rows;
}
