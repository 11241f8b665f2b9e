import { writeFileSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { sql as raw } from 'kysely';
import { messageOf, UnrepeatError } from '../../../core/errors.js';
import type { Backend } from '../backend.js';
import type { Sql } from '../database.js';
import { mergeIndexes } from './search.js';

export async function backUp(sql: Sql, file: string, version: number): Promise<void> {
  const copy = `${file}.format-${version}.${Date.now()}-${process.pid}.bak`;
  writeFileSync(copy, '', { mode: 0o600 });
  await raw`vacuum into ${copy}`.execute(sql);
}

export function backupsOf(file: string): Backend['backups'] {
  const isBackup = (name: string): boolean =>
    name.startsWith(basename(file)) && /^\.format-\d+\.\d+-\d+\.bak$/.test(name.slice(basename(file).length));
  return {
    async list() {
      const names = file === ':memory:' ? [] : await readdir(dirname(file));
      return names.filter(isBackup).map((name) => join(dirname(file), name));
    },
    async remove(copy) {
      for (const suffix of ['-wal', '-shm', '-journal', '']) await rm(copy + suffix, { force: true });
    },
  };
}

/** SQLite overwrites a deleted row, but not the copies that it left when it moved the row, so the file is rebuilt. */
export async function scrub(sql: Sql, file: string): Promise<void> {
  const unfinished = (why: string, cause?: unknown): UnrepeatError =>
    new UnrepeatError(
      `The data is deleted, but can still be read from the files of ${file}. ${why} To finish, run \`unrepeat store prune --older-than 1970-01-01 --all-agents\`.`,
      { cause },
    );
  // What hooks have cached of the lessons.
  await rm(`${file}-hooks`, { force: true });
  try {
    await mergeIndexes(sql);
    await raw`vacuum`.execute(sql);
  } catch (cause) {
    throw unfinished(messageOf(cause), cause);
  }
  const { rows } = await raw<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(sql);
  if (rows[0]?.busy) throw unfinished('Another program is still reading the store. Wait for it to finish.');
}

/** The integrity check does not look into values, and a long one lies on pages of its own. */
export async function damageIn(sql: Sql): Promise<string | undefined> {
  const { rows } = await raw<{ integrity_check: string }>`pragma integrity_check(1)`.execute(sql);
  const finding = rows[0]?.integrity_check;
  if (finding !== 'ok') return `${finding}`.replace(/^\*\*\*.*\n/, '').split('\n')[0];
  const { rows: columns } = await raw<{ owner: string; name: string }>`
    select tables.name as owner, columns.name from sqlite_schema as tables, pragma_table_info(tables.name) as columns
    where tables.type = 'table' and columns.name in ('head', 'body', 'pending_body')`.execute(sql);
  for (const { owner, name } of columns) {
    const broken = raw`select 1 from ${raw.table(owner)} where not json_valid(${raw.ref(name)}) limit 1`;
    if ((await broken.execute(sql)).rows.length > 0) return `A row of ${owner} cannot be read`;
  }
  return undefined;
}
