import type { Wanted } from '../../../core/catalogue.js';
import { fingerprint } from '../../../core/json.js';
import type { Sql } from '../database.js';

/** Finds an agent's listings by their terms, which each database does in its own way. Terms match whole, and as they are. */
export interface TermIndex {
  /** The places must be free. */
  add(
    sql: Sql,
    agent: string,
    entries: readonly { place: string; terms: readonly string[] }[],
  ): Promise<void>;
  remove(sql: Sql, agent: string, places: readonly string[]): Promise<void>;
  /** The highest places below `before` that have all the terms, highest first. */
  find(
    sql: Sql,
    agent: string,
    terms: readonly Wanted[],
    page: { before: string; limit: number },
  ): Promise<string[]>;
  /** How many places from `from` upwards have all the terms, up to `limit`. */
  count(
    sql: Sql,
    agent: string,
    terms: readonly Wanted[],
    bounds: { from: string; limit: number },
  ): Promise<number>;
}

/** Every listing has its agent's term, so a search of the index reads no other's. */
export const agentTerm = (agent: string): string => `_${fingerprint(['agent', agent], 16)}`;
