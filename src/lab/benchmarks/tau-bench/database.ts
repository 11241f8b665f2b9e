import { canonical, type Json, type JsonObject } from '../../../core/json.js';

/** By table, then by id. */
export type Records = Readonly<Record<string, JsonObject>>;

export interface Table<Row> {
  /** The attempt's own copy, which it may change. Throws where there is none. */
  get(id: string): Row;
  has(id: string): boolean;
  add(id: string, row: Row): void;
  /** Only for reading. */
  all(): [id: string, row: Readonly<Row>][];
}

/** `Rows` gives the type of a row of each table. */
export type Database<Rows> = { [Name in keyof Rows]: Table<Rows[Name]> };

export interface Draft {
  tables: Database<Record<string, Json>>;
  /** The rows that differ from the original, by `table/id`. */
  changes(): JsonObject;
}

/** A row is copied when it is first touched, so opening a draft costs nothing and the records stay as they were. */
export function draftOf(records: Records): Draft {
  const parts = Object.entries(records).map(([name, original]) => ({
    name,
    original,
    touched: new Map<string, Json>(),
  }));
  return {
    tables: Object.fromEntries(
      parts.map(({ name, original, touched }) => [name, tableOf(name, original, touched)]),
    ),
    changes: () =>
      Object.fromEntries(
        parts.flatMap(({ name, original, touched }) =>
          [...touched]
            .filter(([id, row]) => canonical(row) !== canonical(original[id]))
            .map(([id, row]) => [`${name}/${id}`, row]),
        ),
      ),
  };
}

function tableOf(name: string, original: JsonObject, touched: Map<string, Json>): Table<Json> {
  const has = (id: string): boolean => touched.has(id) || Object.hasOwn(original, id);
  return {
    has,
    add(id, row) {
      touched.set(id, row);
    },
    all: () => Object.entries({ ...original, ...Object.fromEntries(touched) }) as [string, Json][],
    get(id) {
      insist(has(id), `The ${name.replace(/s$/, '')} ${id} was not found.`);
      if (!touched.has(id)) touched.set(id, structuredClone(original[id] ?? null));
      return touched.get(id) ?? null;
    },
  };
}

/** Rejects a call. An operation makes all its checks before its first change. */
export function insist(holds: unknown, complaint: string): asserts holds {
  if (!holds) throw new Error(complaint);
}

/** The entry under an id that a model gave, which may be anything. */
export function entryOf<Entry>(entries: Readonly<Record<string, Entry>>, id: string): Entry | undefined {
  return Object.hasOwn(entries, id) ? entries[id] : undefined;
}
