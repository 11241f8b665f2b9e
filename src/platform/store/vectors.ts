import type { VectorStore } from '../../core/store.js';
import { vectorText } from '../parsing/vector-text.js';
import type { VectorSearch } from './backend.js';
import { batches, type Database, lastOfEach, type Sql } from './database.js';

type LessonVectors = Parameters<VectorStore['put']>[1];

const pageSize = 256;

export function vectorStore({ agent, read, write }: Database, search: VectorSearch): VectorStore {
  return {
    nearest: search.nearest,

    async missing(embedder, statuses, after) {
      const rows = await read
        .selectFrom('lessons')
        .leftJoin('lesson_vectors as vectors', (join) =>
          join
            .onRef('vectors.agent', '=', 'lessons.agent')
            .on('embedder', '=', embedder)
            .onRef('vectors.id', '=', 'lessons.id')
            .onRef('vectors.version', '=', 'lessons.version'),
        )
        .select('body')
        .where('lessons.agent', '=', agent)
        .where('lessons.id', '>', after)
        .where('status', 'in', statuses)
        .where('vectors.id', 'is', null)
        .orderBy('lessons.id')
        .limit(pageSize)
        .execute();
      return rows.map(({ body }) => JSON.parse(body));
    },

    put: (embedder, given) =>
      write(async (sql) => {
        const vectors = lastOfEach(given, ({ lesson }) => lesson.id);
        await saveVectors(sql, agent, embedder, vectors);
        await search.put(
          sql,
          embedder,
          vectors.map(({ lesson: { id }, vector }) => ({ id, vector })),
        );
      }),
  };
}

async function saveVectors(sql: Sql, agent: string, embedder: string, vectors: LessonVectors): Promise<void> {
  const { last } = await sql
    .selectFrom('lesson_vectors')
    .select(({ fn }) => fn.max('serial').as('last'))
    .where('agent', '=', agent)
    .where('embedder', '=', embedder)
    .executeTakeFirstOrThrow();
  const rows = vectors.map(({ lesson: { id, version }, vector }, at) => ({
    agent,
    embedder,
    id,
    version,
    serial: Math.max(Number(last), Date.now()) + at + 1, // It must rise after a prune too.
    vector: vectorText(vector),
  }));
  for (const batch of batches(rows))
    await sql
      .insertInto('lesson_vectors')
      .values(batch)
      .onConflict((on) =>
        on.columns(['agent', 'embedder', 'id']).doUpdateSet(({ ref }) => ({
          version: ref('excluded.version'),
          serial: ref('excluded.serial'),
          vector: ref('excluded.vector'),
        })),
      )
      .execute();
}
