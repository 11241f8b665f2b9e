import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ZodType } from 'zod';
import { Outage, UnrepeatError, UsageError } from '../../core/errors.js';
import { fingerprint, isObject, type JsonObject } from '../../core/json.js';
import type { Scope } from '../../core/scope.js';
import { cachePath } from '../../platform/files/cache.js';
import { download, type RemoteFile } from '../../platform/files/download.js';
import { readTable } from '../../platform/files/table.js';
import { asUtf8, causeOf, decompressed, fileBytes } from '../../platform/files/text-file.js';
import { jsonRecords } from '../../platform/parsing/json-records.js';
import type { Setup } from './benchmark.js';

export interface DataFile {
  /** Where it lies in a folder of data sets, such as `gsm8k/test.jsonl`. It may be gzipped. */
  path: string;
  /** Where else it may lie, such as in its authors' repository. */
  others?: readonly string[];
  /** Or, where no address is pinned, how to get it. */
  official: RemoteFile | string;
}

/** The header of a CSV file is the first row that has one of these. */
export const namingColumns = ['task_id', 'task', 'id', '_id', 'name', 'question', 'input', 'query'];

export class MissingData extends UsageError {}

/** The commit pins a file that has no checksum. */
export function onGitHub(repository: string, commit: string, path: string, sha256?: string): RemoteFile {
  return { url: `https://raw.githubusercontent.com/${repository}/${commit}/${path}`, sha256 };
}

/** The file's path, under `--data` or else downloaded. */
export async function placeOf(file: DataFile, { data, scope }: Setup): Promise<string> {
  const { path, others = [], official } = file;
  const isPinned = typeof official !== 'string';
  if (!data) {
    if (isPinned) return downloaded(official, scope);
    throw new MissingData(`Name the folder that holds ${path} with --data. ${official}`);
  }
  const renamed = isPinned ? [path.replace(/[^/]+$/, basename(official.url))] : [];
  const found = foundIn(data, [path, ...others, ...renamed]);
  if (found) return found;
  const fix = isPinned ? 'Name the folder that does, or leave out --data to download it.' : official;
  throw new MissingData(
    `${data} holds neither ${path} nor ${basename(others[0] ?? path)}, gzipped or not. ${fix}`,
  );
}

/** `folder` may be the folder of all data sets, or any folder on the way down to one of the paths. */
export function foundIn(folder: string, paths: readonly string[]): string | undefined {
  return paths
    .flatMap((path) => path.split('/').map((_, from, parts) => join(folder, ...parts.slice(from))))
    .flatMap((place) => [place, `${place}.gz`])
    .find((place) => existsSync(place));
}

export async function rowsOf<Row>(file: DataFile, row: ZodType<Row>, setup: Setup): Promise<Row[]> {
  const place = await placeOf(file, setup);
  const rows: Row[] = [];
  for await (const { line, record } of recordsIn(place))
    rows.push(checked(row, record, `${place}:${line} is not a row of ${basename(file.path)}`));
  return rows;
}

/** Bad data would change the score, so it throws. */
export function checked<Value>(shape: ZodType<Value>, value: unknown, complaint: string): Value {
  const { success, data, error } = shape.safeParse(value);
  if (success) return data;
  const [{ path = [], message = '' } = {}] = error.issues;
  const cause = [path.join('.'), message].filter(Boolean).join(': ');
  throw new UnrepeatError(`${complaint} (${cause}). Use the official file.`);
}

/** The objects of a JSON or JSON Lines file, or the rows of a CSV file, gzipped or not. Throws at anything else. */
export async function* recordsIn(file: string): AsyncIterable<{ line: number; record: JsonObject }> {
  if (/\.[ct]sv(\.gz)?$/i.test(file)) {
    for (const { line, values } of await readTable(file, { columns: [namingColumns] }))
      yield { line, record: values };
    return;
  }
  try {
    for await (const found of jsonRecords(asUtf8(decompressed(fileBytes(file))))) {
      if ('problem' in found) throw new Error(`Line ${found.line}: ${found.problem}`);
      if (!isObject(found.value)) throw new Error(`Line ${found.line}: Each record must be a JSON object.`);
      yield { line: found.line, record: found.value };
    }
  } catch (cause) {
    throw new UnrepeatError(`Cannot read ${file}. ${causeOf(cause)}`, { cause });
  }
}

/** A job asks for its problems again for each method and repeat, always with one scope. */
export function oncePerJob<Data>(load: (setup: Setup) => Promise<Data>): (setup: Setup) => Promise<Data> {
  const loaded = new WeakMap<Scope, Promise<Data>>();
  return (setup) => {
    const data = loaded.get(setup.scope) ?? load(setup);
    loaded.set(setup.scope, data);
    return data;
  };
}

async function downloaded(file: RemoteFile, scope: Scope): Promise<string> {
  const place = cachePath(
    'benchmarks',
    (file.sha256 ?? fingerprint(file.url)).slice(0, 16),
    basename(file.url),
  );
  await download(file, place, scope).catch((cause: unknown) => {
    if (!(cause instanceof Outage)) throw cause;
    throw new Outage(cause.kind, `${cause.message} If you have the file, name its folder with --data.`, {
      cause,
    });
  });
  return place;
}
