import { randomBytes } from 'node:crypto';
import { batches, type Sql } from '../database.js';

/** Call it in the transaction that changes a trajectory, its verdicts or its diagnoses. */
export async function noteChanges(sql: Sql, traces: readonly string[]): Promise<void> {
  for (const batch of batches(traces)) {
    const mark = randomBytes(8).toString('hex');
    await sql
      .insertInto('changes')
      .columns(['agent', 'trace', 'mark'])
      .expression(
        sql
          .selectFrom('traces')
          .select(({ cast, val }) => ['agent', 'id', cast(val(mark), 'text').as('mark')])
          .where('id', 'in', batch),
      )
      .onConflict((on) => on.columns(['agent', 'trace']).doUpdateSet({ mark }))
      .execute();
  }
}

export async function dropChanges(sql: Sql, agent: string, traces: readonly string[]): Promise<void> {
  for (const batch of batches(traces))
    await sql.deleteFrom('changes').where('agent', '=', agent).where('trace', 'in', batch).execute();
}
