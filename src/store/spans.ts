import type { SpanStore } from '../core/conversation.js';
import { fingerprint } from '../core/json.js';
import { redactedJson } from '../system/redact.js';
import { batches, type Database, now } from './database.js';

export const spanKey = (agent: string, text: string): string => fingerprint([agent, text]);

export function spanStore({ agent, read, write }: Database): SpanStore {
  const spans = read.selectFrom('spans').where('agent', '=', agent);
  const keyOf = (text: string): string => spanKey(agent, text);

  return {
    add: (given) =>
      write(async (sql) => {
        for (const batch of batches(given)) {
          const rows = batch.map(({ trace, id, conversation, isRoot, value }) => ({
            agent,
            trace: keyOf(trace),
            id: keyOf(id),
            conversation: conversation === undefined ? null : keyOf(conversation),
            is_root: Number(isRoot),
            is_built: 0,
            created_at: now(),
            body: redactedJson(value),
          }));
          await sql
            .insertInto('spans')
            .values(rows)
            .onConflict((on) => on.doNothing())
            .execute();
        }
      }),

    async waiting() {
      const rows = await spans
        .select(({ fn }) => ['trace', fn.max('is_root').as('roots'), fn.max('created_at').as('at')])
        .where('trace', 'in', spans.select('trace').where('is_built', '=', 0))
        .groupBy('trace')
        .orderBy('at')
        .execute();
      return rows.map(({ trace, roots, at }) => ({ trace, hasRoot: roots === 1, at }));
    },

    async take(trace) {
      const given = spans.where('trace', '=', trace);
      const conversations = given.select('conversation');
      const others = read.selectFrom('spans').select('trace').where('conversation', 'in', conversations);
      const traces = others.union(given.select('trace'));
      const rows = await spans.selectAll().where('trace', 'in', traces).orderBy('created_at').execute();
      const own = rows.flatMap((row) => (row.trace === trace ? row.id : []));
      return {
        values: rows.map(({ body }) => JSON.parse(body)),
        done: () =>
          write(async (sql) => {
            const marking = sql.updateTable('spans').set({ is_built: 1 }).where('agent', '=', agent);
            for (const ids of batches(own))
              await marking.where('trace', '=', trace).where('id', 'in', ids).execute();
          }),
      };
    },

    forget: (before) =>
      write(async (sql) => {
        const all = sql.selectFrom('spans').where('agent', '=', agent);
        const live = all.where((eb) => eb('created_at', '>=', before).or('is_built', '=', 0));
        const going = all.select('trace').where('conversation', 'in', live.select('conversation'));
        await sql
          .deleteFrom('spans')
          .where('agent', '=', agent)
          .where('trace', 'not in', live.select('trace'))
          .where('trace', 'not in', going)
          .execute();
      }),
  };
}
