import { fingerprint } from '../../core/json.js';
import { impersonalId } from '../redaction/personal.js';
import { batches, lastOfEach, type Sql } from './database.js';
import type { Tables } from './tables.js';

/** How an id from outside is stored. */
export const keyOf = (agent: string, text: string): string => fingerprint([agent, text]);

/** The same for the id of a conversation or a run. An address has one name whether or not it was redacted. */
export const nameOf = (agent: string, id: string): string => keyOf(agent, impersonalId(id));

/** Sources reuse ids, so a name leads to the trajectory that was last written under it. */
export async function putNames(sql: Sql, rows: readonly Tables['trace_names'][]): Promise<void> {
  for (const batch of batches(lastOfEach(rows, ({ name }) => name)))
    await sql
      .insertInto('trace_names')
      .values(batch)
      .onConflict((on) =>
        on
          .columns(['agent', 'name'])
          .doUpdateSet(({ ref }) => ({
            trace: ref('excluded.trace'),
            written_at: ref('excluded.written_at'),
          }))
          .whereRef('excluded.written_at', '>=', 'trace_names.written_at'),
      )
      .execute();
}

export async function latestNamed(sql: Sql, agent: string, name: string): Promise<string | undefined> {
  const named = sql
    .selectFrom('trace_names')
    .select('trace')
    .where('agent', '=', agent)
    .where('name', '=', name);
  return (await named.executeTakeFirst())?.trace;
}
