import type { AgentSize } from '../../../core/upkeep.js';
import type { Sql } from '../database.js';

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

export async function agentsIn(sql: Sql): Promise<AgentSize[]> {
  const counts = await Promise.all(
    tables.map(async (table) => {
      const query = sql.selectFrom(table).select(({ fn }) => ['agent', fn.countAll().as('count')]);
      return new Map(
        (await query.groupBy('agent').execute()).map(({ agent, count }) => [agent, Number(count)]),
      );
    }),
  );
  const all = await sql.selectFrom('jobs').select(['id', 'agent']).execute();
  return [...new Set(counts.flatMap((byAgent) => [...byAgent.keys()]))].sort().map((agent) => {
    const [trajectories = 0, lessons = 0, jobs = 0] = counts.map((byAgent) => byAgent.get(agent));
    const owner = jobOf(agent, all)?.agent;
    return { agent, ...(owner && { owner }), trajectories, lessons, jobs };
  });
}

/** The comparison or the proof that made this agent, if it is among the jobs. */
export function jobOf<Job extends { id: string }>(agent: string, jobs: readonly Job[]): Job | undefined {
  const start = /^(?:compare|prove)\/([^/]{8,})/.exec(agent)?.[1];
  return start === undefined ? undefined : jobs.find(({ id }) => id.startsWith(start));
}
