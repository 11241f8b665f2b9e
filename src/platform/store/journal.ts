import type { Journal } from '../../core/job.js';
import { redactedJson } from '../redaction/redact.js';
import type { Database } from './database.js';
import type { Lease } from './lease.js';

/** A process that was taken for dead may wake. It then starts no side effect, and replaces no result of its successor. */
export function journal({ read, write }: Database, lease: Lease): Journal {
  const { job } = lease;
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
        await lease.expect(sql);
        const insert = sql.insertInto('journal').values({ job, key, body: null });
        const result = await insert.onConflict((on) => on.doNothing()).executeTakeFirst();
        return result.numInsertedOrUpdatedRows === 1n;
      }),

    async write(key, value) {
      const body = redactedJson(value);
      await write((sql) => {
        const standing = sql.selectFrom('leases').select('id').where('id', '=', lease.id);
        return sql
          .insertInto('journal')
          .values({ job, key, body })
          .onConflict((on) =>
            on
              .columns(['job', 'key'])
              .doUpdateSet({ body })
              .where((eb) => eb('journal.body', 'is', null).or(eb.exists(standing))),
          )
          .execute();
      });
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
