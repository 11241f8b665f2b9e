import { type RawBuilder, sql as raw } from 'kysely';
import type { Sql, TextSearch } from '../database.js';
import { mostMatches, queryWords, type Searched, wordsIn } from '../words.js';

/** PostgreSQL's own English configuration drops words such as "not", which SQLite finds. */
export const searchTables = [
  'create text search dictionary stems (template = snowball, language = english)',
  'create text search configuration stemmed (copy = simple)',
  'alter text search configuration stemmed alter mapping replace simple with stems',
  ...['lesson', 'task'].flatMap((kind) => [
    `create table ${kind}_words (agent text not null, id text not null, words tsvector not null, primary key (agent, id))`,
    `create index ${kind}_words_by_word on ${kind}_words using gin (words) with (gin_pending_list_limit = 64)`,
  ]),
].join(';');

export const fullText: TextSearch = {
  async put(sql, agent, kind, id, text) {
    await raw`insert into ${tableOf(kind)} values (${agent}, ${id}, ${stemsOf(wordsIn(text))})
      on conflict (agent, id) do update set words = excluded.words`.execute(sql);
  },

  async forget(sql, agent, kind, id) {
    await raw`delete from ${tableOf(kind)} where agent = ${agent} and id = ${id}`.execute(sql);
  },

  lessons: (sql, agent, text, limit, statuses) =>
    search(
      sql,
      agent,
      'lesson',
      text,
      limit,
      raw`lessons on lessons.id = found.id and status = any(${statuses})`,
    ),

  reflections: (sql, agent, text, limit) =>
    search(sql, agent, 'task', text, limit, raw`reflections on task_key = found.id`),
};

const tableOf = (kind: Searched): RawBuilder<unknown> => raw.raw(`${kind}_words`);

/** A tsvector holds 1 MB. */
const mostCharacters = 100_000;

function stemsOf(words: readonly string[]): RawBuilder<unknown> {
  const plain = words
    .join(' ')
    .slice(0, mostCharacters)
    .normalize('NFD')
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, '')
    .normalize();
  return raw`strip(to_tsvector('stemmed', ${plain}))`;
}

/** `ts_rank` does not know which words are rare, so the score is BM25 with each word counted once. */
async function search(
  sql: Sql,
  agent: string,
  kind: Searched,
  text: string,
  limit: number,
  joined: RawBuilder<unknown>,
): Promise<{ body: string }[]> {
  const { rows } = await raw<{ body: string }>`with hits as materialized (
      select lexeme, id, size from unnest(${stemsOf(queryWords(text))}), lateral (
        select id, length(words) as size from ${tableOf(kind)}
        where words @@ quote_literal(lexeme)::tsquery and agent || '' = ${agent} limit ${mostMatches}
      ) as matching
    ), counted as (
      select lexeme, count(*), sum(count(*)) over (order by count(*), lexeme) as matches from hits group by lexeme
    ), scale as (select count(distinct id) as total, avg(size)::float as size from hits),
    found as (
      select id, sum(ln(1 + total::float / count) / (0.65 + 0.35 * hits.size / scale.size)) as score
      from hits join counted using (lexeme), scale
      where matches < ${mostMatches} or (select min(matches) from counted) >= ${mostMatches}
      group by id
    )
    select body from found join ${joined} and agent = ${agent}
    order by round(score::numeric, 9) desc, found.id limit ${limit}`.execute(sql);
  return rows;
}
