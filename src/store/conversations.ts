import type { Selectable } from 'kysely';
import type { ConversationState, ConversationStore, ConversationUpdate } from '../core/conversation.js';
import { fingerprint } from '../core/json.js';
import type { Reference, Verdict } from '../core/trial.js';
import { impersonalId } from '../system/personal.js';
import { redactedJson } from '../system/redact.js';
import { addTraces, setReference } from './add-trace.js';
import { batches, type Database, now, type Sql } from './database.js';
import { addExposures } from './lessons.js';
import type { Tables } from './tables.js';
import { appendVerdict } from './verdicts.js';

type Row = Selectable<Tables['conversations']>;

interface Outcome {
  verdict: Verdict;
  reference?: Reference;
}

export function conversationStore({ agent, read, write }: Database): ConversationStore {
  return {
    save: (updates) =>
      write(async (sql) => {
        for (const batch of batches(updates, 100)) await save(sql, agent, batch);
      }),

    async find({ id, reply, tip }) {
      const column = id !== undefined ? 'name' : reply !== undefined ? 'reply' : 'tip';
      const row = await read
        .selectFrom('conversations')
        .select(['agent', 'body', 'trace'])
        .where(column, '=', id === undefined ? keyOf(agent, reply ?? tip ?? '') : nameOf(agent, id))
        .$if(column === 'name', (query) => query.where('agent', '=', agent))
        .orderBy('updated_at', 'desc')
        .limit(1)
        .executeTakeFirst();
      return { state: row?.body ? JSON.parse(row.body) : undefined, trajectory: row?.trace ?? undefined };
    },

    report: (id, verdict, reference) =>
      write(async (sql) => {
        const row = (await rowsOf(sql, agent, [id])).get(id) as Row;
        const own = sql
          .selectFrom('traces')
          .select('id')
          .where('agent', '=', agent)
          .where('id', '=', id.replaceAll('\0', ' ')); // PostgreSQL takes no NUL, and no id of ours has either.
        const trace = row.trace ?? (await own.executeTakeFirst())?.id;
        const outcome = { verdict, reference };
        if (trace) await settle(sql, trace, outcome);
        await put(sql, [
          { ...row, tip: null, pending_body: trace ? null : redactedJson([...pendingIn(row), outcome]) },
        ]);
        return trace;
      }),
  };
}

const keyOf = (agent: string, text: string): string => fingerprint([agent, text]);
/** An id that is an address finds the same row whether or not it was redacted. */
const nameOf = (agent: string, id: string): string => keyOf(agent, impersonalId(id));
const pendingIn = ({ pending_body }: Row): Outcome[] => JSON.parse(pending_body ?? '[]');

async function settle(sql: Sql, trace: string, { verdict, reference }: Outcome): Promise<void> {
  await appendVerdict(sql, trace, 'grade', verdict);
  if (reference) await setReference(sql, trace, reference);
}

async function save(sql: Sql, agent: string, updates: readonly ConversationUpdate[]): Promise<void> {
  const rows = await rowsOf(
    sql,
    agent,
    updates.map(({ id }) => id),
  );
  const traces = updates.flatMap(({ trace }) => trace ?? []);
  const added = (traces.length > 0 ? await addTraces(sql, agent, traces) : []).values();
  for (const { id, state, trace, trajectory, tip, reply } of updates) {
    const row = rows.get(id) as Row;
    if (state) row.body = redactedJson(state);
    if (trace) row.trace = added.next().value?.id ?? null;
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
  const exposures = traced.flatMap(({ trace, body }) => {
    const { notes = [], interventions = [] }: Partial<ConversationState> = JSON.parse(body ?? '{}');
    return [...notes, ...interventions].flatMap(({ exposures = [] }) =>
      exposures.map((one) => ({ ...one, trace })),
    );
  });
  await addExposures(sql, exposures);
  await put(sql, distinct);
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
