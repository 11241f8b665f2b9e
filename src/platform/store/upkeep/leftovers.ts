import { sql as raw } from 'kysely';
import type { PairedProof, Proof } from '../../../core/proof.js';
import type { Trace } from '../../../core/trial.js';
import type { Backend } from '../backend.js';
import { noteChanges } from '../browse/changes.js';
import { unlist } from '../browse/relist.js';
import { batches, type Sql } from '../database.js';
import { keptInput } from '../reflections.js';
import { dropTraceSpans } from '../spans.js';
import { ofAgent, pagesOf } from './pages.js';

/** Deletes what holds a trajectory's words without belonging to it. */
export interface Leftovers {
  /** Gives how many reflections went, and how many rows in all. */
  olderThan(before: string): Promise<{ reflections: number; rows: number }>;
  /** Gives how many went. */
  reflectionsOn(traces: readonly string[]): Promise<number>;
  /** Conversations, waiting outcomes and spans. */
  under(names: readonly string[]): Promise<void>;
  /** Diagnoses that were carried over from the traces, and what proofs quote of their tasks. */
  quoting(traces: ReadonlySet<string>, tasks: ReadonlySet<string>): Promise<void>;
}

export function leftovers(sql: Sql, agent: string, backend: Backend): Leftovers {
  const reflections = sql.deleteFrom('reflections').where('agent', '=', agent).returning('task_key');
  const conversations = sql.deleteFrom('conversations').where('agent', '=', agent);
  const spans = sql.selectFrom('spans').select('trace').distinct().where('agent', '=', agent);

  return {
    async olderThan(before) {
      const { numDeletedRows } = await conversations.where('updated_at', '<', before).executeTakeFirst();
      const old = await spans.groupBy('trace').having(raw`max(created_at)`, '<', before).execute();
      await dropSpans(sql, agent, old);
      const earlier = sql.deleteFrom('spans').where('agent', '=', agent).where('created_at', '<', before);
      await earlier.execute();
      await dropBreakages(sql, agent, ({ at }) => at < before);
      const gone = await reflections.where('created_at', '<', before).execute();
      await unindex(sql, agent, backend, gone);
      return { reflections: gone.length, rows: gone.length + old.length + Number(numDeletedRows) };
    },

    async reflectionsOn(traces) {
      const gone: { task_key: string }[] = [];
      for (const key of await reflectedTasks(sql, agent, traces))
        gone.push(...(await reflections.where('task_key', '=', key).execute()));
      await unindex(sql, agent, backend, gone);
      return gone.length;
    },

    async under(names) {
      for (const some of batches(names)) {
        await conversations.where('name', 'in', some).execute();
        const named = spans.where((eb) => eb('trace', 'in', some).or('conversation', 'in', some));
        await dropSpans(sql, agent, await named.execute());
      }
    },

    async quoting(traces, tasks) {
      await dropCarried(sql, agent, backend, traces);
      await dropBreakages(sql, agent, ({ tried }) => tried.some((mark) => tasks.has(mark)));
    },
  };
}

const dropSpans = (sql: Sql, agent: string, rows: readonly { trace: string }[]): Promise<void> =>
  dropTraceSpans(
    sql,
    agent,
    rows.map(({ trace }) => trace),
  );

async function reflectedTasks(sql: Sql, agent: string, traces: readonly string[]): Promise<Set<string>> {
  const inputs = new Set<string>();
  for (const some of batches(traces))
    for (const { body } of await sql.selectFrom('traces').select('body').where('id', 'in', some).execute())
      inputs.add(keptInput((JSON.parse(body) as Trace).trajectory.task));
  const keys = new Set<string>();
  for await (const page of pagesOf(sql, 'reflections', ofAgent(agent)))
    for (const { task_key, body } of page) if (inputs.has(JSON.parse(body).input)) keys.add(task_key);
  return keys;
}

async function unindex(
  sql: Sql,
  agent: string,
  { text }: Backend,
  gone: readonly { task_key: string }[],
): Promise<void> {
  const left = sql.selectFrom('reflections').select('task_key').where('agent', '=', agent);
  for (const keys of batches([...new Set(gone.map(({ task_key }) => task_key))])) {
    const kept = new Set(
      (await left.where('task_key', 'in', keys).execute()).map(({ task_key }) => task_key),
    );
    for (const key of keys) if (!kept.has(key)) await text.forget(sql, agent, 'task', key);
  }
}

async function dropCarried(
  sql: Sql,
  agent: string,
  { terms }: Backend,
  from: ReadonlySet<string>,
): Promise<void> {
  const carried = raw`${ofAgent(agent)} and body like '%"carriedFrom":%'`;
  for await (const page of pagesOf(sql, 'diagnoses', carried))
    for (const { trace, author } of page.filter(({ body }) => from.has(JSON.parse(body).carriedFrom))) {
      await sql.deleteFrom('diagnoses').where('trace', '=', trace).where('author', '=', author).execute();
      await unlist(sql, agent, terms, [trace]);
      await noteChanges(sql, [trace]);
    }
}

/** A proof keeps its figures, and loses its quotations. */
async function dropBreakages(sql: Sql, agent: string, goes: (proof: PairedProof) => boolean): Promise<void> {
  for (const row of await sql.selectFrom('proofs').select('body').where('agent', '=', agent).execute()) {
    const proof: Proof = JSON.parse(row.body);
    if (proof.way === 'live' || proof.breakages.length === 0 || !goes(proof)) continue;
    const body = JSON.stringify({ ...proof, breakages: [] });
    await sql
      .updateTable('proofs')
      .set({ body })
      .where('agent', '=', agent)
      .where('id', '=', proof.id)
      .execute();
  }
}
