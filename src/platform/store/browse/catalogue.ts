import { type CatalogueStore, grains, type Listing } from '../../../core/catalogue.js';
import { canonical } from '../../../core/json.js';
import type { FailureType } from '../../../core/taxonomy.js';
import type { Database, Sql } from '../database.js';
import { noteChanges } from './changes.js';
import { afterAllPlaces, beforeAllPlaces, placeOf } from './places.js';
import { relist } from './relist.js';
import type { TermIndex } from './term-index.js';

const pageSize = 500;

type Upkeep = Pick<CatalogueStore, 'changes' | 'backlog' | 'shape' | 'reshape' | 'apply'>;

export function catalogueStore(database: Database, index: TermIndex): CatalogueStore {
  const { agent, read } = database;
  const tallies = (grain: string) =>
    read
      .selectFrom('tallies')
      .select(['period', 'body'])
      .where('agent', '=', agent)
      .where('grain', '=', grain);
  async function timeOfEnd(order: 'asc' | 'desc'): Promise<string | undefined> {
    const all = read.selectFrom('listings').select('body').where('agent', '=', agent);
    return (await all.orderBy('place', order).limit(1).execute()).map(listingIn)[0]?.at;
  }

  return {
    ...upkeep(database, index),

    async find(terms, { limit, before = afterAllPlaces }) {
      const places = await index.find(read, agent, terms, { before, limit: limit + 1 });
      const runs = await listingsAt(read, agent, places.slice(0, limit));
      return { runs, next: places.length > limit ? places[limit - 1] : undefined };
    },

    count: (terms, { limit, since }) =>
      index.count(read, agent, terms, { from: since ? placeOf(since, 0) : beforeAllPlaces, limit }),

    async span() {
      const from = await timeOfEnd('asc');
      const to = await timeOfEnd('desc');
      return from && to ? { from, to } : undefined;
    },

    async tallies(grain, since = '') {
      const query = tallies(grain).where('period', '>=', since.slice(0, grains[grain])).orderBy('period');
      return (await query.execute()).map(({ period, body }) => ({ period, tally: JSON.parse(body) }));
    },

    names: async (of, limit) =>
      (await tallies(of).limit(limit).execute()).flatMap(({ body }) => Object.keys(JSON.parse(body))).sort(),

    lessonCounts: () => lessonCounts(database),
  };
}

function upkeep({ agent, read, write }: Database, index: TermIndex): Upkeep {
  const changes = read.selectFrom('changes').where('agent', '=', agent);
  return {
    changes: (limit) => changes.select(['trace as trajectory', 'mark']).limit(limit).execute(),

    backlog: async () =>
      Number((await changes.select(({ fn }) => fn.countAll().as('count')).executeTakeFirstOrThrow()).count),

    shape: () => shapeOf(read, agent),

    reshape: (shape, terms) =>
      write(async (sql) => {
        for (const term of terms) await noteAllWith(sql, agent, index, term);
        const body = JSON.stringify(shape);
        await sql
          .insertInto('catalogue_shapes')
          .values({ agent, body })
          .onConflict((on) => on.column('agent').doUpdateSet({ body }))
          .execute();
      }),

    apply: (updates, shape) =>
      write(async (sql) =>
        canonical(await shapeOf(sql, agent)) === canonical(shape) ? relist(sql, agent, index, updates) : 0,
      ),
  };
}

async function noteAllWith(sql: Sql, agent: string, index: TermIndex, term: string): Promise<void> {
  for (let before: string | undefined = afterAllPlaces; before; ) {
    const places = await index.find(sql, agent, [term], { before, limit: pageSize });
    await noteChanges(
      sql,
      (await listingsAt(sql, agent, places)).map(({ id }) => id),
    );
    before = places[pageSize - 1];
  }
}

async function shapeOf(sql: Sql, agent: string): Promise<FailureType[]> {
  const row = await sql
    .selectFrom('catalogue_shapes')
    .select('body')
    .where('agent', '=', agent)
    .executeTakeFirst();
  return JSON.parse(row?.body ?? '[]');
}

const listingIn = ({ body }: { body: string }): Listing => JSON.parse(body).listing;

async function listingsAt(sql: Sql, agent: string, places: readonly string[]): Promise<Listing[]> {
  if (places.length === 0) return [];
  const query = sql
    .selectFrom('listings')
    .select('body')
    .where('agent', '=', agent)
    .where('place', 'in', places);
  return (await query.orderBy('place', 'desc').execute()).map(listingIn);
}

async function lessonCounts({ agent, read }: Database): ReturnType<CatalogueStore['lessonCounts']> {
  const rows = await read
    .selectFrom('lessons')
    .select(({ fn }) => ['status', fn.countAll().as('count'), fn.sum('version').as('versions')])
    .where('agent', '=', agent)
    .groupBy('status')
    .orderBy('status')
    .execute();
  return rows.map(({ status, count, versions }) => ({
    status,
    count: Number(count),
    versions: Number(versions),
  }));
}
