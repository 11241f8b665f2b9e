import { randomUUID } from 'node:crypto';
import type { Caps, Charge, Ledger } from '../../core/job.js';
import type { Database, Sql } from './database.js';
import type { Lease } from './lease.js';

/** With no cap nothing has to be set aside, which saves one of a call's three writes. */
const needless = 'no cap';

export function ledger({ read, write }: Database, lease: Lease): Ledger {
  const { job } = lease;
  const settled = (sql: Sql) =>
    sql.selectFrom('charges').selectAll().where('job', '=', job).where('lease', 'is', null);

  function reserved(sql: Sql) {
    const standing = sql.selectFrom('leases').select('id').where('job', '=', job);
    return sql.selectFrom('charges').selectAll().where('job', '=', job).where('lease', 'in', standing);
  }

  return {
    async reserve(charge, caps) {
      if (caps.maxTokens === undefined && caps.maxCost === undefined) return needless;
      return write(async (sql) => {
        await lease.expect(sql);
        const held = await settled(sql).unionAll(reserved(sql)).execute();
        if (!fits([...held, columnsOf(charge)], caps)) return undefined;
        const id = randomUUID();
        await sql
          .insertInto('charges')
          .values({ id, job, lease: lease.id, ...columnsOf(charge) })
          .execute();
        return id;
      });
    },

    hasRoom: async (charge, caps) => fits([...(await settled(read).execute()), columnsOf(charge)], caps),

    settle: (id, charge) =>
      write(async (sql) => {
        if (id !== needless) await sql.deleteFrom('charges').where('id', '=', id).execute();
        if (charge) await addUp(sql, job, charge);
      }),

    async spent() {
      const rows = await settled(read).orderBy('role').execute();
      return rows.map(({ role, calls, input_tokens, output_tokens, cost }) => ({
        role,
        calls,
        inputTokens: Number(input_tokens),
        outputTokens: Number(output_tokens),
        cost,
      }));
    },
  };
}

function columnsOf({ role, inputTokens, outputTokens, cost }: Charge) {
  return { role, calls: 1, input_tokens: inputTokens, output_tokens: outputTokens, cost };
}

function fits(
  rows: ReturnType<typeof columnsOf>[],
  { maxTokens = Infinity, maxCost = Infinity }: Caps,
): boolean {
  const tokens = rows.reduce((sum, row) => sum + Number(row.input_tokens) + Number(row.output_tokens), 0);
  return tokens <= maxTokens && rows.reduce((sum, { cost }) => sum + (cost ?? 0), 0) <= maxCost;
}

/** One row for each role, so that a reservation costs the same however long the job has run. */
async function addUp(sql: Sql, job: string, charge: Charge): Promise<void> {
  await sql
    .insertInto('charges')
    .values({ id: `${job} ${charge.role}`, job, lease: null, ...columnsOf(charge) })
    .onConflict((on) =>
      on.column('id').doUpdateSet((eb) => ({
        calls: eb('charges.calls', '+', 1),
        input_tokens: eb('charges.input_tokens', '+', charge.inputTokens),
        output_tokens: eb('charges.output_tokens', '+', charge.outputTokens),
        cost: eb.fn.coalesce(eb('charges.cost', '+', charge.cost), 'charges.cost', 'excluded.cost'),
      })),
    )
    .execute();
}
