import { sql as raw } from 'kysely';
import type { Reach } from '../../core/lesson.js';
import type { Database } from './database.js';
import { isRunRow, isSubAgentRow } from './sub-agents.js';

/** A run that met two versions of a lesson counts once. */
export async function reachOf({ agent, read }: Database): Promise<Reach[]> {
  const runsWhere = (condition: string) =>
    raw<number | string>`count(distinct case when ${raw.raw(condition)} and ${isRunRow} then trace end)`;
  const rows = await read
    .selectFrom('exposures')
    .innerJoin('traces', 'traces.id', 'exposures.trace')
    .select([
      'lesson',
      runsWhere('shown = 1').as('shown'),
      runsWhere('shown = 0 and probability > 0').as('withheld'),
      runsWhere('shown = 0 and probability = 0').as('shadowed'),
      runsWhere('probability > 0 and passed is null').as('unjudged'),
      raw<number | string>`count(distinct case when shown = 1 and ${isSubAgentRow} then trace end)`.as(
        'subAgents',
      ),
    ])
    .where('agent', '=', agent)
    .groupBy('lesson')
    .orderBy('lesson')
    .execute();
  return rows.map(({ lesson, shown, withheld, shadowed, unjudged, subAgents }) => ({
    lesson,
    shown: Number(shown),
    withheld: Number(withheld),
    shadowed: Number(shadowed),
    unjudged: Number(unjudged),
    subAgents: Number(subAgents),
  }));
}
