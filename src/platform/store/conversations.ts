import type { Selectable } from 'kysely';
import type { ConversationState, ConversationStore } from '../../core/conversation.js';
import type { Exposure } from '../../core/lesson.js';
import type { Trace } from '../../core/trial.js';
import type { RecordedUpdate } from '../../core/upkeep.js';
import { redacted, redactedJson } from '../redaction/redact.js';
import { addTraces } from './add-trace.js';
import { batches, type Database, now, type Sql } from './database.js';
import { withoutErasedAdvice } from './erasure/advice.js';
import { erasedAmong } from './erasure/marks.js';
import type { Likeness } from './erasure/resent.js';
import { addExposures } from './lessons.js';
import { keyOf, latestNamed, nameOf } from './names.js';
import { applyWaiting, pendingIn, settle } from './outcomes.js';
import type { Tables } from './tables.js';

type Row = Selectable<Tables['conversations']>;

export function conversationStore({ agent, read, write }: Database): ConversationStore {
  return {
    save: (updates) =>
      write(async (sql) => {
        for (const batch of batches(updates, 100)) await save(sql, agent, batch);
      }),

    async find({ id, reply, tip }) {
      const unnamedColumn = reply !== undefined ? 'reply' : 'tip';
      const column = id !== undefined ? 'name' : unnamedColumn;
      const row = await read
        .selectFrom('conversations')
        .select(['agent', 'body', 'trace'])
        .where(column, '=', id === undefined ? keyOf(agent, reply ?? tip ?? '') : nameOf(agent, id))
        .$if(column === 'name', (query) => query.where('agent', '=', agent))
        .orderBy('updated_at', 'desc')
        .limit(1)
        .executeTakeFirst();
      const state = row?.body ? JSON.parse(row.body) : undefined;
      const imported =
        id === undefined || state ? undefined : await latestNamed(read, agent, nameOf(agent, id));
      return { state, trajectory: imported ?? row?.trace ?? undefined };
    },

    report: (id, verdict, reference) =>
      write(async (sql) => {
        const row = (await rowsOf(sql, agent, [id])).get(id) as Row;
        const trace = await traceNamed(sql, row, id);
        if (!trace && (await erasedAmong(sql, agent, () => [row.name])).size > 0) return undefined;
        const outcome = { verdict, reference };
        if (trace) await settle(sql, trace, outcome);
        await put(sql, [
          { ...row, tip: null, pending_body: trace ? null : redactedJson([...pendingIn(row), outcome]) },
        ]);
        return trace;
      }),
  };
}

/** A live conversation's own trajectory; else the one with this id of ours; else the latest with it from its source. */
async function traceNamed(
  sql: Sql,
  { agent, name, body, trace }: Row,
  id: string,
): Promise<string | undefined> {
  if (trace && body) return trace;
  const own = await sql
    .selectFrom('traces')
    .select('id')
    .where('agent', '=', agent)
    .where('id', '=', id.replaceAll('\0', ' ')) // PostgreSQL takes no NUL, and no id of ours has either.
    .executeTakeFirst();
  return own?.id ?? (await latestNamed(sql, agent, name)) ?? trace ?? undefined;
}

/** Stores the traces, and gives the updates with their ids in their place. An update of what was pruned is left out. */
async function admitted(
  sql: Sql,
  agent: string,
  updates: readonly RecordedUpdate[],
): Promise<RecordedUpdate[]> {
  const traces = updates.flatMap(({ trace }) => trace ?? []);
  const witnessed = new Set(updates.flatMap(({ trace, isFromStart }) => (isFromStart && trace) || []));
  const isNew = (trace: Trace, likeness: Likeness): boolean => likeness === 'alike' && witnessed.has(trace);
  const added = (traces.length > 0 ? await addTraces(sql, agent, traces, isNew) : []).values();
  const closed = await erasedAmong(sql, agent, () => updates.map(({ id }) => nameOf(agent, id)));
  const states = await withoutErasedAdvice(sql, agent, redacted(updates.map(({ state }) => state)));
  return updates.flatMap(({ trace, ...update }, at) => {
    const result = trace && added.next().value;
    const isPruned = result ? result.change === 'pruned' : closed.has(nameOf(agent, update.id));
    return isPruned ? [] : { ...update, state: states[at], trajectory: update.trajectory ?? result?.id };
  });
}

async function save(sql: Sql, agent: string, given: readonly RecordedUpdate[]): Promise<void> {
  const updates = await admitted(sql, agent, given);
  if (updates.length === 0) return;
  const rows = await rowsOf(
    sql,
    agent,
    updates.map(({ id }) => id),
  );
  for (const { id, state, trajectory, tip, reply } of updates) {
    const row = rows.get(id) as Row;
    if (state) row.body = JSON.stringify(state);
    if (trajectory) row.trace = trajectory;
    if (tip) row.tip = keyOf(agent, tip);
    if (reply) row.reply = keyOf(agent, reply);
  }

  const distinct = [...new Set(rows.values())];
  const traced = distinct.filter((row): row is Row & { trace: string } => row.trace !== null);
  for (const row of traced) {
    for (const outcome of pendingIn(row)) await settle(sql, row.trace, outcome);
    row.pending_body = null;
  }
  await addExposures(sql, traced.flatMap(exposuresIn));
  await put(sql, distinct);
  await applyWaiting(
    sql,
    agent,
    traced.map(({ trace }) => trace),
  );
}

function exposuresIn({
  trace,
  body,
}: {
  trace: string;
  body: string | null;
}): (Exposure & { trace: string })[] {
  const { notes = [], interventions = [] }: Partial<ConversationState> = JSON.parse(body ?? '{}');
  return [...notes, ...interventions].flatMap(({ exposures = [] }) =>
    exposures.map((one) => ({ ...one, trace })),
  );
}

/** Gives imported trajectories what was recalled and reported under their ids before they came. */
export async function linkImported(sql: Sql, agent: string, traces: readonly string[]): Promise<void> {
  const advised = await sql
    .selectFrom('trace_names as names')
    .crossJoin('conversations')
    .select(['names.name', 'names.trace', 'body'])
    .where('names.trace', 'in', traces)
    .whereRef('conversations.agent', '=', 'names.agent')
    .whereRef('conversations.name', '=', 'names.name')
    .where('body', 'is not', null)
    .where((eb) => eb(eb.fn.coalesce('conversations.trace', 'names.trace'), '=', eb.ref('names.trace')))
    .execute();
  for (const { name, trace } of advised)
    await sql
      .updateTable('conversations')
      .set({ trace })
      .where('agent', '=', agent)
      .where('name', '=', name)
      .execute();
  await addExposures(sql, advised.flatMap(exposuresIn));
  await applyWaiting(sql, agent, traces);
}

/** By id, with a blank row for each that is not stored. Ids with one name share one row. */
async function rowsOf(sql: Sql, agent: string, ids: readonly string[]): Promise<Map<string, Row>> {
  const names = new Map(ids.map((id) => [id, nameOf(agent, id)]));
  const stored = await sql
    .selectFrom('conversations')
    .selectAll()
    .where('agent', '=', agent)
    .where('name', 'in', [...names.values()])
    .execute();
  const blank = {
    agent,
    tip: null,
    reply: null,
    trace: null,
    body: null,
    pending_body: null,
    updated_at: '',
  };
  const byName = new Map<string, Row>([...names.values()].map((name) => [name, { ...blank, name }]));
  for (const row of stored) byName.set(row.name, row);
  return new Map([...names].map(([id, name]) => [id, byName.get(name) as Row]));
}

async function put(sql: Sql, rows: readonly Row[]): Promise<void> {
  await sql
    .insertInto('conversations')
    .values(rows.map((row) => ({ ...row, updated_at: now() })))
    .onConflict((on) =>
      on.columns(['agent', 'name']).doUpdateSet(({ ref }) => ({
        updated_at: ref('excluded.updated_at'),
        tip: ref('excluded.tip'),
        reply: ref('excluded.reply'),
        trace: ref('excluded.trace'),
        body: ref('excluded.body'),
        pending_body: ref('excluded.pending_body'),
      })),
    )
    .execute();
}
