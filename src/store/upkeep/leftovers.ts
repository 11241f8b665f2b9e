import type { PairedProof, Proof } from '../../core/proof.js';
import type { Trace } from '../../core/trial.js';
import type { PruneOptions } from '../../core/upkeep.js';
import type { Backend } from '../backend.js';
import { noteChanges } from '../browse/changes.js';
import { unlist } from '../browse/relist.js';
import { batches, type Sql } from '../database.js';
import { keptInput } from '../reflections.js';
import { spanKey } from '../spans.js';

/** What quotes a trajectory without belonging to it. Each function returns how many reflections went. */
export interface Leftovers {
  olderThan(before: string): Promise<number>;
  of(traces: readonly (Trace & { id: string })[]): Promise<number>;
}

export function leftovers(
  sql: Sql,
  agent: string,
  { text, terms }: Backend,
  marksOf: PruneOptions['marksOf'],
): Leftovers {
  const reflections = sql.deleteFrom('reflections').where('agent', '=', agent);
  const spans = sql.deleteFrom('spans').where('agent', '=', agent);

  async function unlisted(gone: readonly { task_key: string }[]): Promise<number> {
    const left = sql.selectFrom('reflections').select('task_key').where('agent', '=', agent);
    for (const keys of batches([...new Set(gone.map(({ task_key }) => task_key))])) {
      const kept = new Set(
        (await left.where('task_key', 'in', keys).execute()).map(({ task_key }) => task_key),
      );
      for (const key of keys) if (!kept.has(key)) await text.forget(sql, agent, 'task', key);
    }
    return gone.length;
  }

  return {
    async olderThan(before) {
      await sql
        .deleteFrom('conversations')
        .where('agent', '=', agent)
        .where('updated_at', '<', before)
        .execute();
      await spans.where('created_at', '<', before).execute();
      await dropBreakages(sql, agent, ({ at }) => at < before);
      return unlisted(await reflections.where('created_at', '<', before).returning('task_key').execute());
    },

    async of(traces) {
      let count = 0;
      for (const { id, source, trajectory } of traces) {
        const key = spanKey(agent, source.id ?? '');
        const joined = sql.selectFrom('spans').select('trace').where('conversation', '=', key);
        await spans.where((eb) => eb('trace', '=', key).or('trace', 'in', joined)).execute();
        const carried = sql.deleteFrom('diagnoses').where('agent', '=', agent);
        const quoting = carried.where('body', 'like', `%"carriedFrom":"${id}"%`).returning('trace');
        const others = (await quoting.execute()).map(({ trace }) => trace);
        await unlist(sql, agent, terms, others);
        await noteChanges(sql, others);
        const input = keptInput(trajectory.task);
        const marks = marksOf({ source, trajectory });
        await dropBreakages(sql, agent, ({ tried }) => tried.some((mark) => marks.includes(mark)));
        const all = await sql
          .selectFrom('reflections')
          .select(['task_key', 'body'])
          .where('agent', '=', agent)
          .execute();
        for (const { task_key } of all.filter(({ body }) => JSON.parse(body).input === input))
          count += await unlisted(
            await reflections.where('task_key', '=', task_key).returning('task_key').execute(),
          );
      }
      return count;
    },
  };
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
