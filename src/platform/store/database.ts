import type { Kysely } from 'kysely';
import type { LessonStatus } from '../../core/lesson.js';
import type { Tables } from './tables.js';
import type { Searched } from './words.js';

export type Sql = Kysely<Tables>;

/** What each section of the store is built on. */
export interface Database {
  /** Scopes every row that is read or written. */
  agent: string;
  read: Sql;
  /** One transaction that excludes the agent's other writers. It may run again. Never call a model, or use `read`, inside it. */
  write<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
}

type Found = Promise<{ body: string }[]>;

/** Full-text search, which each database does in its own way. Rows come best first. */
export interface TextSearch {
  /** The id of a task is its `task_key`. */
  put(sql: Sql, agent: string, kind: Searched, id: string, words: string): Promise<void>;
  forget(sql: Sql, agent: string, kind: Searched, id: string): Promise<void>;
  lessons(sql: Sql, agent: string, text: string, limit: number, statuses: readonly LessonStatus[]): Found;
  reflections(sql: Sql, agent: string, text: string, limit: number): Found;
}

/** Splits a list so that a statement stays under the databases' limits on parameters. */
export function batches<T>(items: readonly T[], size = 500): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}

/** PostgreSQL refuses a statement that would update one row twice, where SQLite keeps the last. */
export function lastOfEach<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

export function now(): string {
  return new Date().toISOString();
}
