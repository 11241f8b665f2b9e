import type { AgentSize, Upkeep } from '../../core/upkeep.js';
import type { Backend } from '../backend.js';
import type { Sql } from '../database.js';

export function upkeep(backend: Backend, agent: string): Upkeep {
  return {
    agents: () => agentsIn(backend.read),
    prune: async (doomed, options) => (await import('./prune.js')).prune(backend, agent, doomed, options),
  };
}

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

async function agentsIn(sql: Sql): Promise<AgentSize[]> {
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
    const job = /^(?:compare|prove)\/([^/]{8,})/.exec(agent)?.[1];
    const owner = job && all.find(({ id }) => id.startsWith(job))?.agent;
    return { agent, ...(owner && { owner }), trajectories, lessons, jobs };
  });
}
