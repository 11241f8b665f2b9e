import type { Handover } from '../../core/job.js';
import { mapStrings } from '../../core/map-strings.js';
import { redact } from '../redaction/redact.js';
import { batches, type Database, type Sql } from './database.js';
import { type Lease, revoke } from './lease.js';

/** Texts are redacted, but no field by its name alone: `{ reset_password: 'write' }` has to arrive as it is. */
const bodyOf = (value: unknown): string => JSON.stringify(mapStrings(value, redact) ?? null);

export function handover({ read, write }: Database, lease: Lease): Handover {
  const { job } = lease;
  const rowsOn = (topic: string) => read.selectFrom('handovers').where((eb) => eb.and({ job, topic }));

  return {
    async put(topic, values, first = 0) {
      let position = first;
      for (const batch of batches(values, 100)) {
        const rows = batch.map((value, at) => ({ job, topic, position: position + at, body: bodyOf(value) }));
        position += batch.length;
        await write(async (sql) => {
          await lease.expect(sql);
          const insert = sql.insertInto('handovers').values(rows);
          await insert.onConflict((on) => on.doNothing()).execute();
        });
      }
    },

    async get(topic, position = 0) {
      const row = await rowsOn(topic).select('body').where('position', '=', position).executeTakeFirst();
      return row && JSON.parse(row.body);
    },

    async all(topic) {
      const rows = await rowsOn(topic).select('body').orderBy('position').execute();
      return rows.map(({ body }) => JSON.parse(body));
    },

    async count(topic) {
      const query = rowsOn(topic).select(({ fn }) => fn.countAll().as('count'));
      return Number((await query.executeTakeFirstOrThrow()).count);
    },

    clear: () => write((sql) => lease.expect(sql).then(() => dismissWorkers(sql, job))),
  };
}

/** With nothing handed over, a worker that comes back finds no work. */
export async function dismissWorkers(sql: Sql, job: string): Promise<void> {
  await revoke(sql, { job, role: 'worker' });
  await sql.deleteFrom('handovers').where('job', '=', job).execute();
}
