import { type CatalogueEntry, grains, type Tally } from '../../../core/catalogue.js';
import { fingerprint } from '../../../core/json.js';
import { batches, type Sql } from '../database.js';

export type Counted = Omit<CatalogueEntry, 'terms'>;

type Sums = Map<string, number>;

/** Puts runs into their tallies, or takes them out. A tally that comes to nothing is removed. */
export async function recount(sql: Sql, agent: string, runs: Counted[], sign: 1 | -1): Promise<void> {
  const byGrain = new Map<string, Map<string, Sums>>();
  for (const { grain, period, keys } of runs.flatMap(talliesOf)) {
    const periods = byGrain.get(grain) ?? new Map<string, Sums>();
    const sums: Sums = periods.get(period) ?? new Map();
    for (const key of keys) sums.set(key, (sums.get(key) ?? 0) + sign);
    periods.set(period, sums);
    byGrain.set(grain, periods);
  }
  for (const [grain, periods] of byGrain)
    for (const some of batches([...periods])) await add(sql, { agent, grain }, new Map(some));
}

function talliesOf({ listing: { at, model, tags, project }, counted }: Counted) {
  const named = (grain: string, name: string) => ({ grain, period: fingerprint(name, 16), keys: [name] });
  return [
    ...Object.entries(grains).map(([grain, length]) => ({
      grain,
      period: at.slice(0, length),
      keys: counted,
    })),
    ...(model ? [named('model', model)] : []),
    ...(project ? [named('project', project)] : []),
    ...tags.map((tag) => named('tag', tag)),
  ];
}

async function add(
  sql: Sql,
  where: { agent: string; grain: string },
  periods: Map<string, Sums>,
): Promise<void> {
  const stored = await sql
    .deleteFrom('tallies')
    .where((eb) => eb.and(where))
    .where('period', 'in', [...periods.keys()])
    .returning(['period', 'body'])
    .execute();
  for (const { period, body } of stored) {
    const sums = periods.get(period) as Sums;
    for (const [key, count] of Object.entries(JSON.parse(body) as Tally))
      sums.set(key, (sums.get(key) ?? 0) + count);
  }
  const rows = [...periods].flatMap(([period, sums]) => {
    const left = [...sums].filter(([, count]) => count !== 0);
    return left.length > 0 ? { ...where, period, body: JSON.stringify(Object.fromEntries(left)) } : [];
  });
  if (rows.length > 0) await sql.insertInto('tallies').values(rows).execute();
}
