import { type RawBuilder, sql as raw } from 'kysely';
import { fingerprint } from '../../core/json.js';
import type { VectorSearch } from '../backend.js';
import { batches, type Database, type Sql } from '../database.js';
import { expectLength } from '../vector-length.js';

export const vectorTable = `create table lesson_points (
  agent text not null, space text not null, id text not null, point halfvec not null, primary key (space, id)
)`;

/** Up to this many vectors, the search is exact but for rounding. */
const scanned = 1000;
/** pgvector indexes no longer ones. */
const longestIndexed = 4000;

/** Each agent's embedder has a space of its own, and a large space has an HNSW index of its own. */
export function nearestByIndex({ agent, read }: Database): VectorSearch {
  const spaceOf = (embedder: string): string => fingerprint([agent, embedder], 16);

  return {
    async put(sql, embedder, vectors) {
      const space = spaceOf(embedder);
      const length = (await lengthIn(sql, space)) ?? vectors[0]?.vector.length ?? 0;
      for (const { vector } of vectors) expectLength(vector, length);
      for (const batch of batches(vectors)) {
        const rows = batch.map(({ id, vector }) => raw`(${agent}, ${space}, ${id}, ${pointOf(vector)})`);
        await raw`insert into lesson_points values ${raw.join(rows)}
          on conflict (space, id) do update set point = excluded.point`.execute(sql);
      }
      if (length <= longestIndexed) await indexIfLarge(sql, space, length);
    },

    async clear(sql) {
      await raw`delete from lesson_points where agent = ${agent}`.execute(sql);
    },

    async nearest(embedder, vector, { limit, floor, statuses }) {
      const space = spaceOf(embedder);
      const length = await lengthIn(read, space);
      if (length === undefined) return [];
      expectLength(vector, length);
      const { rows } = await raw<{ body: string; distance: number }>`select * from (
          select id, ${sized(length)} <#> ${pointOf(vector)} as distance, (
            select body from lessons where agent = ${agent} and id = points.id and status = any(${statuses})
          ) from lesson_points as points where space = ${raw.lit(space)} order by distance offset 0
        ) as near where body is not null limit ${limit}`.execute(read);
      return rows.filter(({ distance }) => -distance >= floor).map(({ body }) => JSON.parse(body));
    },
  };
}

const pointOf = (vector: Float32Array): RawBuilder<unknown> => raw`${`[${vector.join()}]`}::halfvec`;
const sized = (length: number): RawBuilder<unknown> => raw`(point::halfvec(${raw.lit(length)}))`;

async function lengthIn(sql: Sql, space: string): Promise<number | undefined> {
  const query = raw<{ length: number }>`
    select vector_dims(point) as length from lesson_points where space = ${space} order by id limit 1`;
  return (await query.execute(sql)).rows[0]?.length;
}

async function indexIfLarge(sql: Sql, space: string, length: number): Promise<void> {
  const name = `lesson_points_${space}`;
  const { rows } = await raw`select from lesson_points
    where to_regclass(${name}) is null and space = ${space} offset ${scanned} limit 1`.execute(sql);
  if (rows.length === 0) return;
  await raw`create index ${raw.id(name)} on lesson_points
    using hnsw (${sized(length)} halfvec_ip_ops) where space = ${raw.lit(space)}`.execute(sql);
  await raw`analyze lesson_points`.execute(sql);
}
