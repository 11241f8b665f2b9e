import type { Sql, TextSearch } from '../database.js';
import { nameOf, putNames } from '../names.js';
import { addDirections, addLogic, mendSearch } from './002-lessons.js';

/** Statements that both SQLite and PostgreSQL accept. `tables.ts` explains the columns. */
export const second = `
create table trace_names (
  agent text not null, name text not null, trace text not null, written_at text not null,
  primary key (agent, name)
);
create index trace_names_by_trace on trace_names (trace);

create index conversations_waiting on conversations (agent, name) where pending_body is not null;

alter table lessons add column is_unsearched integer not null default 0;
create index lessons_unsearched on lessons (agent, is_unsearched, id);

create table erasures (agent text not null, mark text not null, primary key (agent, mark))
`;

export async function fillSecond(sql: Sql, index: TextSearch): Promise<void> {
  await nameStoredTraces(sql);
  await addLogic(sql);
  await addDirections(sql);
  await mendSearch(sql, index);
}

/** Lets an outcome find the trajectories that format 1 stored. */
async function nameStoredTraces(sql: Sql): Promise<void> {
  const all = sql.selectFrom('traces').select(['id', 'agent', 'head', 'created_at', 'changed_at']);
  for (let after: string | undefined = ''; after !== undefined; ) {
    const page = await all.where('id', '>', after).orderBy('id').limit(500).execute();
    const rows = page.flatMap(({ id: trace, agent, head, created_at, changed_at }) => {
      const { id }: { id?: string } = JSON.parse(head).source;
      if (id === undefined) return [];
      return { agent, name: nameOf(agent, id), trace, written_at: changed_at ?? created_at };
    });
    await putNames(
      sql,
      rows.sort((a, b) => a.written_at.localeCompare(b.written_at)),
    );
    after = page.at(-1)?.id as string | undefined;
  }
}
