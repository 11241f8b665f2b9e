import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sql } from 'kysely';
import { isPostgres, openBackend } from '../../src/platform/store/open-backend.js';
import { asAdministrator } from './services.js';

/** Every row of the store's schema and of its copies, the search indexes and the planner's samples included. */
async function postgresText(location: string) {
  const like = `like '${new URL(location).searchParams.get('schema')}%'`;
  const tables = await asAdministrator(
    `select schemaname, tablename from pg_tables where schemaname ${like}`,
  );
  const selects = tables.map((one) => `select t::text from ${one.schemaname}.${one.tablename} as t`);
  selects.push(`select t::text from pg_stats as t where schemaname ${like}`);
  return (await asAdministrator(selects.join(' union all '))).map(({ t }) => t).join('\n');
}

/** The bytes of every file, and the terms of the indexes, which are stored without their shared beginnings. */
async function sqliteText(location: string) {
  const folder = dirname(location);
  const texts = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  const { read, close } = await openBackend({ location, blocking: true });
  for (const index of ['lesson_words', 'task_words', 'run_terms']) {
    await sql
      .raw(`create virtual table temp.${index}_terms using fts5vocab(main, ${index}, row)`)
      .execute(read);
    texts.push(JSON.stringify((await sql.raw(`select term from temp.${index}_terms`).execute(read)).rows));
  }
  await close();
  return texts.join('\n');
}

/** Those of the words that can be read from the store, in any letter case. */
export async function storedAmong(location: string, words: readonly string[]) {
  const text = (await (isPostgres(location) ? postgresText : sqliteText)(location)).toLowerCase();
  return words.filter((word) => text.includes(word.toLowerCase()));
}
