import { sql as raw } from 'kysely';
import type { Wanted } from '../../../core/catalogue.js';
import { agentTerm, type TermIndex } from '../browse/term-index.js';

export const termTable = `
create table run_terms (
  agent text not null, place text not null, terms varchar[] collate "C" not null, primary key (agent, place)
);
create index run_terms_by_term on run_terms using gin (terms) with (gin_pending_list_limit = 512)`;

/** So many of the newest runs are read for each one that is wanted, before the index is asked. */
const lookAhead = 20;

function having(agent: string, terms: readonly Wanted[]) {
  const choices = terms.map((wanted) => [wanted].flat());
  const required = [agentTerm(agent), ...choices.filter((some) => some.length === 1).flat()];
  const overlaps = choices.filter((some) => some.length > 1).map((some) => raw`terms && ${some}`);
  return raw.join([raw`terms @> ${required}`, ...overlaps], raw` and `);
}

export const ginTerms: TermIndex = {
  async add(sql, agent, entries) {
    const rows = entries.map(
      ({ place, terms }) => raw`(${agent}, ${place}, ${[agentTerm(agent), ...terms]})`,
    );
    if (rows.length > 0) await raw`insert into run_terms values ${raw.join(rows)}`.execute(sql);
  },

  async remove(sql, agent, places) {
    if (places.length > 0)
      await raw`delete from run_terms where agent = ${agent} and place = any(${places})`.execute(sql);
  },

  /**
   * The index gives its matches in no order, which is slow for common terms, and a walk from the newest run
   * is slow for rare ones. The planner cannot tell which terms go together, so a short walk comes first.
   */
  async find(sql, agent, terms, { before, limit }) {
    const isWanted = having(agent, terms);
    const newest = raw`select place, terms from run_terms
      where agent = ${agent} and place < ${before} order by place desc limit ${lookAhead * limit}`;
    const walked = await raw<{ place: string }>`select place from (${newest}) as newest
      where ${isWanted} order by place desc limit ${limit}`.execute(sql);
    if (walked.rows.length === limit) return walked.rows.map(({ place }) => place);
    const { rows } = await raw<{ place: string }>`
      with found as materialized (select place from run_terms where ${isWanted})
      select place from found where place < ${before} order by place desc limit ${limit}`.execute(sql);
    return rows.map(({ place }) => place);
  },

  async count(sql, agent, terms, { from, limit }) {
    const { rows } = await raw<{ count: string }>`select count(*) as count from (select 1 from run_terms
      where ${having(agent, terms)} and place >= ${from} limit ${limit}) as found`.execute(sql);
    return Number(rows[0]?.count);
  },
};
