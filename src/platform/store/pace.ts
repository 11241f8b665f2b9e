import { UsageError } from '../../core/errors.js';
import type { Pace } from '../../core/job.js';
import { fingerprint } from '../../core/json.js';
import type { Database, Sql } from './database.js';

type Times = { next_at: number; held_until: number };

/** Calls are spaced evenly, since a provider may count a minute's limit by the second. */
export function pace({ read, write }: Database, job: string, name: string, callsPerMinute?: number): Pace {
  if (!((callsPerMinute ?? 1) > 0)) throw new UsageError(`rateLimit must be above 0, not ${callsPerMinute}.`);
  const key = { job, model: fingerprint(name, 16) };

  async function timesIn(sql: Sql): Promise<Times> {
    const query = sql.selectFrom('paces').select(['next_at', 'held_until']);
    return (await query.where((eb) => eb.and(key)).executeTakeFirst()) ?? { next_at: 0, held_until: 0 };
  }

  async function save(sql: Sql, times: Times): Promise<void> {
    await sql
      .insertInto('paces')
      .values({ ...key, ...times })
      .onConflict((on) => on.columns(['job', 'model']).doUpdateSet(times))
      .execute();
  }

  return {
    async turn() {
      if (callsPerMinute === undefined) return 0;
      const turnAt = await write(async (sql) => {
        const times = await timesIn(sql);
        const at = Math.max(Date.now(), times.next_at);
        await save(sql, { ...times, next_at: at + 60_000 / callsPerMinute });
        return at;
      });
      return Math.max(0, turnAt - Date.now());
    },

    hold: (ms) =>
      write(async (sql) => {
        const times = await timesIn(sql);
        await save(sql, { ...times, held_until: Math.max(times.held_until, Date.now() + ms) });
      }),

    held: async () => Math.max(0, (await timesIn(read)).held_until - Date.now()),
  };
}
