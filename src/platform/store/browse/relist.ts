import type { CatalogueEntry, Change } from '../../../core/catalogue.js';
import { batches, type Sql } from '../database.js';
import { dropChanges } from './changes.js';
import { placeOf } from './places.js';
import { recount } from './tallies.js';
import type { TermIndex } from './term-index.js';

type Update = Change & { entry?: CatalogueEntry };

const among = (updates: readonly Update[]): string[] => updates.map(({ trajectory }) => trajectory);

/** Replaces the listings of the updates that are still current, and gives their number. */
export async function relist(
  sql: Sql,
  agent: string,
  index: TermIndex,
  given: readonly Update[],
): Promise<number> {
  const updates = await claimed(sql, agent, given);
  if (updates.length === 0) return 0;
  // Over all agents: in SQLite, where they write in turn, a place is also a row's id in the one index.
  const { last } = await sql
    .selectFrom('listings')
    .select(({ fn }) => fn.max('serial').as('last'))
    .executeTakeFirstOrThrow();
  const serials = await unlist(sql, agent, index, among(updates));
  const come = updates.flatMap(({ trajectory: trace, entry }, at) => {
    const serial = serials.get(trace) ?? Number(last) + at + 1;
    return entry ? { ...entry, trace, serial, place: placeOf(entry.listing.at, serial) } : [];
  });
  const rows = come.map(({ place, trace, serial, listing, counted }) => ({
    place,
    agent,
    trace,
    serial,
    body: JSON.stringify({ listing, counted }),
  }));
  if (rows.length > 0) await sql.insertInto('listings').values(rows).execute();
  await index.add(sql, agent, come);
  await recount(sql, agent, come, 1);
  return updates.length;
}

/** Takes runs out of the lists, the counts and the search, and gives the serial numbers that they had. */
export async function unlist(
  sql: Sql,
  agent: string,
  index: TermIndex,
  traces: readonly string[],
): Promise<Map<string, number>> {
  const serials = new Map<string, number>();
  for (const some of batches(traces)) {
    const gone = await sql.deleteFrom('listings').where('trace', 'in', some).returningAll().execute();
    const places = gone.map(({ place }) => place);
    const counted = gone.map(({ body }) => JSON.parse(body));
    await index.remove(sql, agent, places);
    await recount(sql, agent, counted, -1);
    for (const { trace, serial } of gone) serials.set(trace, serial);
  }
  return serials;
}

/** Takes them off the backlog, but for those that have changed again or that another process has taken. */
async function claimed(sql: Sql, agent: string, updates: readonly Update[]): Promise<Update[]> {
  const waiting = await sql
    .selectFrom('changes')
    .select(['trace', 'mark'])
    .where('agent', '=', agent)
    .where('trace', 'in', among(updates))
    .execute();
  const marks = new Map(waiting.map(({ trace, mark }) => [trace, mark]));
  const current = updates.filter(({ trajectory, mark }) => marks.get(trajectory) === mark);
  await dropChanges(sql, agent, among(current));
  return current;
}
