import type { OutcomeStore } from '../../core/store.js';
import type { Reference, Verdict } from '../../core/trial.js';
import { setReference } from './add-trace.js';
import { batches, type Database, type Sql } from './database.js';
import { nameOf } from './names.js';
import { appendVerdict } from './verdicts.js';

export interface Outcome {
  verdict: Verdict;
  reference?: Reference;
}

export const pendingIn = ({ pending_body }: { pending_body: string | null }): Outcome[] =>
  JSON.parse(pending_body ?? '[]');

export async function settle(sql: Sql, trace: string, { verdict, reference }: Outcome): Promise<void> {
  await appendVerdict(sql, trace, 'grade', verdict);
  if (reference) await setReference(sql, trace, reference);
}

const waitingIn = (sql: Sql, agent: string) =>
  sql
    .selectFrom('conversations')
    .where('conversations.agent', '=', agent)
    .where('pending_body', 'is not', null);

export function outcomeStore({ agent, read, write }: Database): OutcomeStore {
  return {
    async match() {
      const matching = await waitingIn(read, agent)
        .innerJoin('trace_names', (join) =>
          join.on('trace_names.agent', '=', agent).onRef('trace_names.name', '=', 'conversations.name'),
        )
        .select('trace_names.trace')
        .execute();
      for (const traces of batches(matching.map(({ trace }) => trace)))
        await write((sql) => applyWaiting(sql, agent, traces));
      const left = waitingIn(read, agent).select(({ fn }) => fn.countAll().as('count'));
      return { unmatched: Number((await left.executeTakeFirstOrThrow()).count) };
    },
  };
}

/** Gives stored trajectories the outcomes that came before them, under their sources' ids or ours. */
export async function applyWaiting(sql: Sql, agent: string, traces: readonly string[]): Promise<void> {
  const waiting = waitingIn(sql, agent).select(['name', 'pending_body']);
  if (traces.length === 0 || !(await waiting.limit(1).executeTakeFirst())) return;
  const named = await sql
    .selectFrom('trace_names')
    .select(['name', 'trace'])
    .where('trace', 'in', traces)
    .execute();
  const traceOf = new Map(traces.map((trace) => [nameOf(agent, trace), trace]));
  for (const { name, trace } of named) traceOf.set(name, trace);
  for (const row of await waiting.where('name', 'in', [...traceOf.keys()]).execute()) {
    for (const outcome of pendingIn(row)) await settle(sql, traceOf.get(row.name) as string, outcome);
    await sql
      .updateTable('conversations')
      .set({ pending_body: null })
      .where('agent', '=', agent)
      .where('name', '=', row.name)
      .execute();
  }
}
