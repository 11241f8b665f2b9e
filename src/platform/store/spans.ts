import type { HeldSpan, SpanStore } from '../../core/conversation.js';
import { redacted } from '../redaction/redact.js';
import { batches, type Database, now, type Sql } from './database.js';
import { withoutErasedAdvice } from './erasure/advice.js';
import { addMarks, erasedAmong } from './erasure/marks.js';
import { keyOf, nameOf } from './names.js';

export function spanStore({ agent, read, write }: Database): SpanStore {
  const spans = read.selectFrom('spans').where('agent', '=', agent);

  return {
    add: (given) =>
      write(async (sql) => {
        for (const batch of batches(given)) await addSpans(sql, agent, batch);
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

    forget: (before) => write((sql) => forgetSpans(sql, agent, before)),
  };
}

async function forgetSpans(sql: Sql, agent: string, before: string): Promise<void> {
  const all = sql.selectFrom('spans').where('agent', '=', agent);
  const live = all.where((eb) => eb('created_at', '>=', before).or('is_built', '=', 0));
  const going = all.select('trace').where('conversation', 'in', live.select('conversation'));
  await sql
    .deleteFrom('spans')
    .where('agent', '=', agent)
    .where('trace', 'not in', live.select('trace'))
    .where('trace', 'not in', going)
    .execute();
}

async function addSpans(sql: Sql, agent: string, given: readonly HeldSpan[]): Promise<void> {
  const values = await withoutErasedAdvice(sql, agent, redacted(given.map(({ value }) => value)));
  const rows = given.map(({ trace, id, conversation, isRoot }, at) => ({
    agent,
    trace: keyOf(agent, trace),
    id: keyOf(agent, id),
    conversation: conversation === undefined ? null : nameOf(agent, conversation),
    is_root: Number(isRoot),
    is_built: 0,
    created_at: now(),
    body: JSON.stringify(values[at]),
  }));
  const namesOf = ({ trace, conversation }: (typeof rows)[number]): string[] => [
    trace,
    conversation ?? trace,
  ];
  const erased = await erasedAmong(sql, agent, () => rows.flatMap(namesOf));
  const refused = new Set(
    rows.filter((row) => namesOf(row).some((name) => erased.has(name))).map(({ trace }) => trace),
  );
  await dropTraceSpans(sql, agent, [...refused]);
  const kept = rows.filter(({ trace }) => !refused.has(trace));
  if (kept.length === 0) return;
  await sql
    .insertInto('spans')
    .values(kept)
    .onConflict((on) => on.doNothing())
    .execute();
}

/** Each trace is marked, so that a late span of it is not kept either. */
export async function dropTraceSpans(sql: Sql, agent: string, keys: readonly string[]): Promise<void> {
  await addMarks(sql, agent, keys);
  for (const some of batches(keys))
    await sql.deleteFrom('spans').where('agent', '=', agent).where('trace', 'in', some).execute();
}
