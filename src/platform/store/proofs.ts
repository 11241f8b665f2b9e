import { sql as raw } from 'kysely';
import type { Draw, ProofStore } from '../../core/proof.js';
import { redactedJson } from '../redaction/redact.js';
import type { Database } from './database.js';
import { isRunRow } from './sub-agents.js';

const pageSize = 2000;

export function proofStore(database: Database): ProofStore {
  const { agent, read, write } = database;
  return {
    put: (proof) =>
      write(async (sql) => {
        const row = { body: redactedJson(proof), created_at: proof.at };
        await sql
          .insertInto('proofs')
          .values({ agent, id: proof.id, ...row })
          .onConflict((on) => on.columns(['agent', 'id']).doUpdateSet(row))
          .execute();
      }),

    async list() {
      const query = read.selectFrom('proofs').select('body').where('agent', '=', agent);
      return (await query.orderBy('created_at').orderBy('id').execute()).map(({ body }) => JSON.parse(body));
    },

    async *draws() {
      let page: Draw[] = [];
      do {
        page = await drawsAfter(database, page.at(-1));
        yield* page;
      } while (page.length === pageSize);
    },
  };
}

async function drawsAfter({ agent, read }: Database, after?: Draw): Promise<Draw[]> {
  const { trajectory = '', lesson = '', version = 0 } = after ?? {};
  const withdrawn = raw<string>`(select body from verdicts w where w.trace = exposures.trace and w.kind = 'withdrawal')`;
  const rows = await read
    .selectFrom('exposures')
    .innerJoin('traces', 'traces.id', 'exposures.trace')
    .select(['trace', 'lesson', 'version', 'shown', 'probability', 'passed', 'traces.created_at'])
    .select(({ selectFrom }) =>
      selectFrom('verdicts')
        .select(({ fn }) => fn.min('verdicts.created_at').as('first'))
        .whereRef('verdicts.trace', '=', 'exposures.trace')
        .where('verdicts.body', 'not like', '%"provisional":true%')
        .where('verdicts.body', 'not like', '%"passed":null%')
        .where('verdicts.kind', '!=', 'withdrawal')
        .where(({ cast }) => cast<string>('verdicts.position', 'text'), 'not in', withdrawn)
        .as('judged_at'),
    )
    .where('agent', '=', agent)
    .where(isRunRow)
    .where('probability', '>', 0)
    .where('probability', '<', 1)
    .where(({ eb, refTuple, tuple }) =>
      eb(refTuple('trace', 'lesson', 'version'), '>', tuple(trajectory, lesson, version)),
    )
    .orderBy('trace')
    .orderBy('lesson')
    .orderBy('version')
    .limit(pageSize)
    .execute();
  return rows.map(({ trace, shown, passed, judged_at, created_at, ...row }) => ({
    ...row,
    trajectory: trace,
    shown: shown === 1,
    passed: passed === null || judged_at === null ? null : passed === 1,
    at: judged_at ?? created_at,
  }));
}
