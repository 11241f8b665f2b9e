import { type RawBuilder, sql as raw } from 'kysely';
import { fingerprint } from '../../../core/json.js';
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
      const ids = vectors.map(({ id }) => id);
      const needsIndex = length <= longestIndexed && (await outgrowsScan(sql, space, ids));
      // Two agents that each wrote first would deadlock, since an index waits for every writer of the table.
      if (needsIndex) await raw`lock table lesson_points in share row exclusive mode`.execute(sql);
      for (const batch of batches(vectors)) {
        const rows = batch.map(({ id, vector }) => raw`(${agent}, ${space}, ${id}, ${pointOf(vector)})`);
        await raw`insert into lesson_points values ${raw.join(rows)}
          on conflict (space, id) do update set point = excluded.point`.execute(sql);
      }
      if (needsIndex) await addIndex(sql, space, length);
    },

    async clear(sql) {
      // An index that stayed would refuse vectors of another length. Reading its table first could deadlock.
      const { rows } = await raw<{ embedder: string }>`select distinct embedder from lesson_vectors
        where agent = ${agent} and ${isOwner}`.execute(sql);
      for (const { embedder } of rows)
        await raw`drop index if exists ${raw.id(indexOf(spaceOf(embedder)))}`.execute(sql);
      await raw`delete from lesson_points where agent = ${agent}`.execute(sql);
    },

    async forget(sql, id) {
      await raw`delete from lesson_points where agent = ${agent} and id = ${id}`.execute(sql);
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

const indexOf = (space: string): string => `lesson_points_${space}`;

/** Only the table's owner may make or drop an index. Without one, a search is exact and slower. */
const isOwner = raw`(select pg_has_role(relowner, 'usage') from pg_class where oid = 'lesson_points'::regclass)`;

async function outgrowsScan(sql: Sql, space: string, coming: readonly string[]): Promise<boolean> {
  const { rows } = await raw<{ kept: number }>`select (
      select count(*) from lesson_points where space = ${space} and id <> all(${coming})
    ) as kept where to_regclass(${indexOf(space)}) is null and ${isOwner}`.execute(sql);
  return rows.some(({ kept }) => kept + coming.length > scanned);
}

async function addIndex(sql: Sql, space: string, length: number): Promise<void> {
  await raw`create index ${raw.id(indexOf(space))} on lesson_points
    using hnsw (${sized(length)} halfvec_ip_ops) where space = ${raw.lit(space)}`.execute(sql);
  await raw`analyze lesson_points`.execute(sql);
}
