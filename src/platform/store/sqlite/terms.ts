import { sql as raw } from 'kysely';
import { agentTerm, type TermIndex } from '../browse/term-index.js';

/** It keeps neither the text nor where in it a term stands, which makes it a small part of the store. */
export const termTable = `create virtual table run_terms using fts5(
  terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_'"
)`;

/** A place is the row's id, so the newest matches are the first that the index gives. */
const rowOf = (place: string) => raw`cast(${String(BigInt(`0x${place}`))} as integer)`;

/** Each agent has terms of its own, so that a search need not also walk the list of all its runs. The index stores a shared start once. */
const ownTerms = (own: string, terms: readonly string[]): string[] => terms.map((term) => own + term);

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
    const own = agentTerm(agent);
    const query = (terms.length > 0 ? ownTerms(own, terms) : [own])
      .map((term) => `"${term.replaceAll('"', '')}"`)
      .join(' ');
    const { rows } = await raw<{ place: string }>`select printf('%016x', rowid) as place from run_terms
      where run_terms match ${query} and rowid < ${rowOf(before)} order by rowid desc limit ${limit}`.execute(
      sql,
    );
    return rows.map(({ place }) => place);
  },
};
