import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isObject } from '../../core/json.js';
import { parseJson } from '../../platform/parsing/json-text.js';
import type { Edit } from './edit.js';

/** A `stale` edit was not made, because a person had changed its line. */
export type EditStatus = 'applied' | 'waiting' | 'stale' | 'undone' | 'declined';

export interface LoggedEdit extends Edit {
  status: EditStatus;
  /** ISO 8601. */
  at: string;
}

export interface Log {
  /** Each in its latest state, the latest last. */
  edits: LoggedEdit[];
  /** Failures that have been reflected on. */
  seen: Set<string>;
}

const logIn = (folder: string): string => join(folder, 'unrepeat-edits.jsonl');

/** A line that a crash cut short is passed over. */
export async function readLog(folder: string): Promise<Log> {
  const text = await readFile(logIn(folder), 'utf8').catch((error) =>
    error.code === 'ENOENT' ? '' : Promise.reject(error),
  );
  const edits = new Map<string, LoggedEdit>();
  const seen = new Set<string>();
  for (const entry of text.split('\n').map((line) => parseJson(line.trim()))) {
    if (!isObject(entry)) continue;
    if (Array.isArray(entry.seen)) for (const id of entry.seen) seen.add(`${id}`);
    if (typeof entry.id !== 'string') continue;
    edits.delete(entry.id);
    edits.set(entry.id, entry as unknown as LoggedEdit);
  }
  return { edits: [...edits.values()], seen };
}

const append = (folder: string, entry: object): Promise<void> =>
  appendFile(logIn(folder), `\n${JSON.stringify(entry)}`);

export async function logEdit(folder: string, edit: Edit, status: EditStatus): Promise<LoggedEdit> {
  const entry = { ...edit, status, at: new Date().toISOString() };
  await append(folder, entry);
  return entry;
}

export const logSeen = (folder: string, seen: readonly string[]): Promise<void> => append(folder, { seen });
