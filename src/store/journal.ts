import type { Journal } from '../core/job.js';
import { redactedJson } from '../system/redact.js';
import type { Database } from './database.js';

export function journal({ read, write }: Database, job: string): Journal {
  return {
    async read(key) {
      const row = await read
        .selectFrom('journal')
        .select('body')
        .where((eb) => eb.and({ job, key }))
        .executeTakeFirst();
      return row && { done: row.body !== null, value: JSON.parse(row.body ?? 'null') };
    },

    intend: (key) =>
      write(async (sql) => {
        const insert = sql.insertInto('journal').values({ job, key, body: null });
        const result = await insert.onConflict((on) => on.doNothing()).executeTakeFirst();
        return result.numInsertedOrUpdatedRows === 1n;
      }),

    async write(key, value) {
      const body = redactedJson(value);
      await write((sql) =>
        sql
          .insertInto('journal')
          .values({ job, key, body })
          .onConflict((on) => on.columns(['job', 'key']).doUpdateSet({ body }))
          .execute(),
      );
    },

    async forget(key) {
      await write((sql) =>
        sql
          .deleteFrom('journal')
          .where((eb) => eb.and({ job, key }))
          .execute(),
      );
    },
  };
}
