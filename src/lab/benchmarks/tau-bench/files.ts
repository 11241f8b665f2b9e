import { z } from 'zod';
import { messageOf, UnrepeatError } from '../../../core/errors.js';
import type { Json, JsonObject } from '../../../core/json.js';
import type { ToolSchema } from '../../../core/message.js';
import { readText } from '../../../platform/files/text-file.js';
import { pythonLiteral } from '../../../platform/parsing/python-literal.js';
import type { Setup } from '../benchmark.js';
import { checked, type DataFile, foundIn, onGitHub, placeOf, recordsIn } from '../data-file.js';
import type { Records } from './database.js';
import type { Domain } from './operation.js';

const commit = '59a200c6d575d595120f1cb70fea53cef0632f6b';

const object = z.custom<JsonObject>(
  (value) => value instanceof Object && !Array.isArray(value),
  'Expected an object',
);

/** What a run is graded against. */
export const key = z.object({
  user_id: z.string(),
  actions: z.array(z.object({ name: z.string(), kwargs: object })),
  outputs: z.array(z.string()).default([]),
});
const task = key.extend({ task_id: z.number().optional(), instruction: z.string() });
const tool = z.object({
  function: z.object({ name: z.string(), description: z.string(), parameters: object }),
});

export type Key = z.output<typeof key>;
export type TauTask = Key & { id: string; instruction: string };

/** `original` is the file's place in the domain's folder of the authors' repository. */
function fileOf({ name }: Domain, file: string, original: string, sha256?: string): DataFile {
  const path = `tau_bench/envs/${name}/${original}`;
  return {
    path: `tau-bench/${name}/${file}`,
    others: [`tau-bench/${path}`],
    official: onGitHub('sierra-research/tau-bench', commit, path, sha256),
  };
}

export async function recordsOf(domain: Domain, setup: Setup): Promise<Records> {
  const records: Record<string, JsonObject> = {};
  for (const [table, sha256] of Object.entries(domain.tables)) {
    const place = await placeOf(fileOf(domain, `${table}.json`, `data/${table}.json`, sha256), setup);
    const [rows] = await objectsIn(place);
    records[table] = checked(z.record(z.string(), object), rows, `${place} is not a table by id`);
  }
  return records;
}

export async function policyOf(domain: Domain, setup: Setup): Promise<string> {
  const policy = await readText(await placeOf(fileOf(domain, 'wiki.md', 'wiki.md'), setup));
  return policy.replaceAll('\r\n', '\n');
}

/** Every split numbers its tasks from 0, so only the test tasks keep a bare number. */
export const idOf = (split: string, number: Json): string =>
  split === 'test' ? `${number}` : `${split}/${number}`;

export async function tauTasksOf(domain: Domain, split: string, setup: Setup): Promise<TauTask[]> {
  const stem = `tasks_${domain.splits[split]}`;
  const place = await placeOf(fileOf(domain, `${stem}.json`, `${stem}.py`), setup);
  const listed = /\.py(\.gz)?$/.test(place)
    ? await literalIn(place, /^\w+(?::.*)? = (?=\[)/m)
    : await objectsIn(place);
  return checked(z.array(task), listed, `${place} is not a list of tasks`).map(
    ({ task_id, ...rest }, at) => ({
      ...rest,
      id: idOf(split, task_id ?? at),
    }),
  );
}

/** From one `tools.json`, or else from the source file of each tool. */
export async function schemasOf(domain: Domain, setup: Setup): Promise<ToolSchema[]> {
  const gathered = setup.data && foundIn(setup.data, [`tau-bench/${domain.name}/tools.json`]);
  const listed: Json[] = gathered ? await objectsIn(gathered) : [];
  for (const name of gathered ? [] : Object.keys(domain.operations).sort()) {
    const place = await placeOf(fileOf(domain, 'tools.json', `tools/${name}.py`), setup);
    listed.push(await literalIn(place, /(?=\{\s*["']type["']: ["']function["'])/));
  }
  const source = gathered || `The tools folder of ${domain.name}`;
  const schemas = checked(z.array(tool), listed, `${source} is not a list of tools`).map(
    (each) => each.function,
  );
  const stranger = schemas.find(({ name }) => !Object.hasOwn(domain.operations, name));
  if (stranger)
    throw new UnrepeatError(
      `${source} has ${stranger.name}, which is not a tool of ${domain.name}. Use the official file.`,
    );
  return schemas;
}

async function objectsIn(place: string): Promise<JsonObject[]> {
  const objects: JsonObject[] = [];
  for await (const { record } of recordsIn(place)) objects.push(record);
  return objects;
}

async function literalIn(place: string, lead: RegExp): Promise<Json> {
  const source = await readText(place);
  const found = lead.exec(source);
  try {
    return pythonLiteral(source, found ? found.index + found[0].length : 0);
  } catch (cause) {
    throw new UnrepeatError(
      `Cannot read ${place}. ${messageOf(cause)} Use the file of commit ${commit.slice(0, 12)}.`,
      { cause },
    );
  }
}
