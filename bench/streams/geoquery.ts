// GeoQuery (Zelle and Mooney, 1996) as SQL. The reference is the right query, which an owner supplies after a failure.
// Usage: NODE_OPTIONS="--import tsx" unrepeat compare bench/streams/geoquery.ts --methods single,examples --model MODEL
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import Database from 'libsql';
import { type Benchmark, direct, type Problem } from '../../src/index.js';
import { cachePath } from '../../src/platform/files/cache.js';
import { bytesOf, mixed } from './data.js';

interface Query {
  sql: string[];
  sentences: { 'question-split': string; text: string; variables: Record<string, string> }[];
}

const file = cachePath('benchmarks', 'geography.sqlite');

/** The distinct rows, in any order. */
const answerOf = (rows: unknown[]): string =>
  [...new Set(rows.map((row) => JSON.stringify(row)))].sort().join();

const querying = `import json, sqlite3, sys
database = sqlite3.connect(":memory:")
sqlite3.connect(sys.argv[1]).backup(database)
database.set_authorizer(lambda action, *_: int(action not in (20, 21, 31, 33)))  # reads, selects, functions, recursion
print(json.dumps([database.execute(sql).fetchall() for sql in sys.argv[2:]]))`;

/** A model's query may never end, so it runs in a process of its own. */
async function isSameAnswer(given: string, right: string): Promise<boolean> {
  const run = promisify(execFile)('python3', ['-c', querying, file, given, right], { timeout: 20_000 });
  const [ours, theirs] = await run.then(
    ({ stdout }) => JSON.parse(stdout).map(answerOf),
    () => [undefined, ''],
  );
  return ours === theirs;
}

/** It is lenient about the form: the first query counts, with or without a fence or prose, and so do values in any letter case. */
function queryIn(reply: string): string {
  const code =
    /```\w*(.*?)(?:```|$)/s.exec(reply)?.[1] ?? /`((?:select|with)\s[^`]+)`(?!\w)/i.exec(reply)?.[1];
  const query = /\b(?:select\b|with \w+ as\b).*?(?=;|\n\n|$)/is.exec(code ?? reply)?.[0];
  return query?.toLowerCase() ?? '';
}

/** Empty where the query fails or finds nothing. */
function answerTo(database: Database.Database, sql: string): string {
  try {
    return answerOf(database.prepare(sql).raw().all());
  } catch {
    return '';
  }
}

/** The data set gives every table a long alias. An owner would write the shortest of these that has the same answer. */
function spellingsOf(sql: string): string[] {
  const tight = sql
    .toLowerCase()
    .replace(/\( /g, '(')
    .replace(/ ([),])/g, '$1');
  const aliases = [...new Set(tight.match(/\w+alias\d+/g))];
  const bare = tight.replace(/(?: as)? (?!derived_field)\w+alias\d+(?![.\d])|\w+alias\d+\./g, '');
  return [bare, tight].map((one) => one.replace(/\w+alias\d+/g, (alias) => `t${aliases.indexOf(alias) + 1}`));
}

export const benchmark: Benchmark = {
  name: 'geoquery',
  splits: ['test', 'validation', 'train'],
  async problems(split, { data }) {
    mkdirSync(dirname(file), { recursive: true });
    if (!existsSync(file)) writeFileSync(file, bytesOf('geoquery/geography.sqlite', data));
    const database = new Database(file);
    const schema = database
      .prepare('select sql from sqlite_master')
      .raw()
      .all()
      .join('\n')
      .replace(/\n +| +/g, ' ');
    const instructions = `Answer the question with one SQLite query, and nothing else.\n${schema}`;
    const queries: Query[] = JSON.parse(`${bytesOf('geoquery/geography.json', data)}`);
    const questions = queries.flatMap(({ sql: [template = ''], sentences }) =>
      sentences.flatMap(({ 'question-split': own, text, variables }) => {
        const filled = (whole: string): string =>
          whole.replace(/[a-z_]+\d/g, (name) => variables[name] ?? name);
        const sql = filled(template).replaceAll('"', "'").replace(/ *;$/, '');
        const answer = own === split.replace('validation', 'dev') && answerTo(database, sql);
        const plain = answer && spellingsOf(sql).find((one) => answerTo(database, one) === answer);
        return answer ? { input: filled(text), sql, plain: plain || sql } : [];
      }),
    );
    database.close();
    return mixed(questions).map(
      ({ input, sql, plain }, at): Problem => ({
        task: { id: `${split}-${at + 1}`, input },
        environment: () => ({ instructions, tools: [] }),
        check: async ({ output }) => ({ passed: await isSameAnswer(queryIn(output), sql), judge: 'oracle' }),
        reference: { output: plain },
      }),
    );
  },
  actor: (models) => direct({ model: models('actor'), maxTokens: 200 }),
};
