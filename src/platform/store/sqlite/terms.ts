import { sql as raw } from 'kysely';
import type { Wanted } from '../../../core/catalogue.js';
import { agentTerm, type TermIndex } from '../browse/term-index.js';

/** It keeps neither the text nor where in it a term stands, which makes it a small part of the store. */
export const termTable = `create virtual table run_terms using fts5(
  terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_'"
)`;

/** A place is the row's id, so the newest matches are the first that the index gives. */
const rowOf = (place: string) => raw`cast(${String(BigInt(`0x${place}`))} as integer)`;

/** Each agent has terms of its own, so that a search need not also walk the list of all its runs. The index stores a shared start once. */
const ownTerms = (own: string, terms: readonly string[]): string[] => terms.map((term) => own + term);

function queryOf(agent: string, terms: readonly Wanted[]): string {
  const own = agentTerm(agent);
  const anyOf = (some: readonly string[]): string =>
    `(${some.map((term) => `"${term.replaceAll('"', '')}"`).join(' OR ')})`;
  return terms.map((wanted) => anyOf(ownTerms(own, [wanted].flat()))).join(' AND ') || anyOf([own]);
}

export const ftsTerms: TermIndex = {
  async add(sql, agent, entries) {
    const own = agentTerm(agent);
    // Rows that come in order are indexed in one piece.
    const rows = entries
      .toSorted((a, b) => (a.place < b.place ? -1 : 1))
      .map(({ place, terms }) => raw`(${rowOf(place)}, ${[own, ...ownTerms(own, terms)].join(' ')})`);
    if (rows.length > 0)
      await raw`insert into run_terms (rowid, terms) values ${raw.join(rows)}`.execute(sql);
  },

  async remove(sql, _, places) {
    if (places.length > 0)
      await raw`delete from run_terms where rowid in (${raw.join(places.map(rowOf))})`.execute(sql);
  },

  async find(sql, agent, terms, { before, limit }) {
    const query = queryOf(agent, terms);
    const { rows } = await raw<{ place: string }>`select printf('%016x', rowid) as place from run_terms
      where run_terms match ${query} and rowid < ${rowOf(before)} order by rowid desc limit ${limit}`.execute(
      sql,
    );
    return rows.map(({ place }) => place);
  },

  async count(sql, agent, terms, { from, limit }) {
    const { rows } = await raw<{ count: number }>`select count(*) as count from (select 1 from run_terms
      where run_terms match ${queryOf(agent, terms)} and rowid >= ${rowOf(from)} limit ${limit})`.execute(
      sql,
    );
    return Number(rows[0]?.count);
  },
};
