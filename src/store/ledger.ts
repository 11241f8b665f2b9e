import { randomUUID } from 'node:crypto';
import type { Caps, Charge, Ledger } from '../core/job.js';
import { type Database, now, type Sql } from './database.js';

/** Longer than any one call, so only a dead process's reservations expire. */
const reservationMs = 60 * 60_000;

export function ledger({ read, write }: Database, job: string): Ledger {
  const row = (id: string, { role, inputTokens, outputTokens, cost }: Charge) => ({
    id,
    job,
    role,
    cost,
    input_tokens: inputTokens,
    output_tokens: outputTokens,
  });

  return {
    reserve: (charge, caps) =>
      write(async (sql) => {
        if (!(await fits(sql, job, charge, caps))) return undefined;
        const id = randomUUID();
        const expires_at = new Date(Date.now() + reservationMs).toISOString();
        await sql
          .insertInto('charges')
          .values({ ...row(id, charge), expires_at })
          .execute();
        return id;
      }),

    settle: (id, charge) =>
      write(async (sql) => {
        await sql.deleteFrom('charges').where('id', '=', id).execute();
        if (charge)
          await sql
            .insertInto('charges')
            .values({ ...row(id, charge), expires_at: null })
            .execute();
      }),

    async spent() {
      const rows = await totals(read, job)
        .select('role')
        .where('expires_at', 'is', null)
        .groupBy('role')
        .orderBy('role')
        .execute();
      return rows.map(({ role, calls, input, output, cost }) => ({
        role,
        calls: Number(calls),
        inputTokens: Number(input),
        outputTokens: Number(output),
        cost: cost === null ? null : Number(cost),
      }));
    },
  };
}

async function fits(sql: Sql, job: string, charge: Charge, { maxTokens, maxCost }: Caps): Promise<boolean> {
  if (maxTokens === undefined && maxCost === undefined) return true;
  const held = await totals(sql, job)
    .where((eb) => eb('expires_at', 'is', null).or('expires_at', '>', now()))
    .executeTakeFirstOrThrow();
  const tokens = Number(held.input) + Number(held.output) + charge.inputTokens + charge.outputTokens;
  return tokens <= (maxTokens ?? Infinity) && Number(held.cost) + (charge.cost ?? 0) <= (maxCost ?? Infinity);
}

function totals(sql: Sql, job: string) {
  return sql
    .selectFrom('charges')
    .where('job', '=', job)
    .select(({ fn }) => [
      fn.countAll().as('calls'),
      fn.sum('input_tokens').as('input'),
      fn.sum('output_tokens').as('output'),
      fn.sum<number | null>('cost').as('cost'),
    ]);
}
