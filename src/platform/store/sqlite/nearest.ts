import type { Lesson } from '../../../core/lesson.js';
import type { VectorStore } from '../../../core/store.js';
import { vectorIn } from '../../parsing/vector-text.js';
import { batches, type Database } from '../database.js';
import { VectorIndex } from './vector-index.js';

/** Few enough that taking them in holds a host's thread for only a few milliseconds. */
const pageSize = 250;

/** SQLite has no index for vectors, so each process keeps one, and reads what is new before every search. */
export function nearestInMemory({ agent, read }: Database): VectorStore['nearest'] {
  const loaded = new Map<string, { index: VectorIndex; serial: number }>();

  async function indexOf(embedder: string): Promise<VectorIndex> {
    const state = loaded.get(embedder) ?? { index: new VectorIndex(), serial: 0 };
    loaded.set(embedder, state);
    for (;;) {
      const page = await read
        .selectFrom('lesson_vectors')
        .select(['id', 'serial', 'vector'])
        .where('agent', '=', agent)
        .where('embedder', '=', embedder)
        .where('serial', '>', state.serial)
        .orderBy('serial')
        .limit(pageSize)
        .execute();
      for (const { id, serial, vector } of page.filter(({ serial }) => serial > state.serial)) {
        state.index.put(id, vectorIn(vector));
        state.serial = serial;
      }
      if (page.length < pageSize) return state.index;
    }
  }

  return async (embedder, vector, { limit, floor, statuses }) => {
    const found: Lesson[] = [];
    for (const ids of batches((await indexOf(embedder)).near(vector, floor), 2 * limit)) {
      const rows = await read
        .selectFrom('lessons')
        .select(['id', 'body'])
        .where('agent', '=', agent)
        .where('id', 'in', ids)
        .where('status', 'in', statuses)
        .execute();
      rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
      found.push(...rows.map(({ body }) => JSON.parse(body)));
      if (found.length >= limit) break;
    }
    return found.slice(0, limit);
  };
}
