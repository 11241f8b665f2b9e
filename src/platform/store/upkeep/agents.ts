import type { AgentSize } from '../../../core/upkeep.js';
import type { Sql } from '../database.js';
import { isSubAgentRow } from '../sub-agents.js';

/** The last four can hold an agent's text before it has any trajectory. */
const tables = [
  'traces',
  'lessons',
  'jobs',
  'reflections',
  'conversations',
  'spans',
  'failure_types',
] as const;

const madeByJob = /^(?:compare|prove)\/([^/]{8,})/;

export async function agentsIn(sql: Sql): Promise<AgentSize[]> {
  const counts = await Promise.all(
    tables.map(async (table) => {
      const query = sql.selectFrom(table).select(({ fn }) => ['agent', fn.countAll().as('count')]);
      return new Map(
        (await query.groupBy('agent').execute()).map(({ agent, count }) => [agent, Number(count)]),
      );
    }),
  );
  const called = await sql
    .selectFrom('traces')
    .select(({ fn }) => ['agent', fn.countAll().as('count')])
    .where(isSubAgentRow)
    .groupBy('agent')
    .execute();
  const all = await sql.selectFrom('jobs').select(['id', 'agent']).execute();
  return [...new Set(counts.flatMap((byAgent) => [...byAgent.keys()]))].sort().map((agent) => {
    const [stored = 0, lessons = 0, jobs = 0] = counts.map((byAgent) => byAgent.get(agent));
    const owner = jobOf(agent, all)?.agent;
    const subAgents = Number(called.find((row) => row.agent === agent)?.count ?? 0);
    const runs = { trajectories: stored - subAgents, ...(subAgents > 0 && { subAgents }) };
    return { agent, ...(owner && { owner }), ...runs, lessons, jobs };
  });
}

/** It steps from one name to the next in each table's index, and so reads no more rows than there are agents. */
export async function agentNamesIn(sql: Sql): Promise<string[]> {
  const names = new Set<string>();
  for (const table of ['traces', 'lessons'] as const) {
    const after = (name: string) =>
      sql
        .selectFrom(table)
        .select('agent')
        .where('agent', '>', name)
        .orderBy('agent')
        .limit(1)
        .executeTakeFirst();
    for (let row = await after(''); row; row = await after(row.agent)) names.add(row.agent);
  }
  return [...names].filter((name) => !madeByJob.test(name)).sort();
}

/** The comparison or the proof that made this agent, if it is among the jobs. */
export function jobOf<Job extends { id: string }>(agent: string, jobs: readonly Job[]): Job | undefined {
  const start = madeByJob.exec(agent)?.[1];
  return start === undefined ? undefined : jobs.find(({ id }) => id.startsWith(start));
}
