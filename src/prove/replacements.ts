import { UsageError } from '../core/errors.js';
import { isObject } from '../core/json.js';
import { readText } from '../platform/files/text-file.js';
import { parseJson } from '../platform/parsing/json-text.js';
import { toolsOf } from '../traces/messages/calls.js';
import type { Replacements } from './replay/request.js';

/** From the names of files. Tools may be in any provider's form, as a list or under `tools`. */
export async function readReplacements(files: {
  instructions?: string;
  tools?: string;
}): Promise<Replacements> {
  const read = async (file?: string) =>
    file === undefined ? file : (await readText(file)).replace(/\r\n?/g, '\n').trim();
  const [instructions, json] = await Promise.all([read(files.instructions), read(files.tools)]);
  if (instructions === '')
    throw new UsageError(`${files.instructions} is empty. Put the system prompt in it.`);
  if (json === undefined) return { instructions };
  const value = parseJson(json);
  if (value === undefined)
    throw new UsageError(`${files.tools} is not valid JSON. Take out any comment, fence or trailing comma.`);
  const list = isObject(value) ? value.tools : value;
  const tools = Array.isArray(list) ? toolsOf(list) : undefined;
  if (tools) return { instructions, tools };
  throw new UsageError(
    `${files.tools} holds no tools. It needs a JSON list of { name, description, parameters }.`,
  );
}
