// It runs before every call of a coding agent's tools, so it loads none of the rest of the command line.
import { type HostName, hosts } from '../attach/hooks/hosts/index.js';
import { answerTo } from '../attach/hooks/index.js';
import type { JsonObject } from '../core/json.js';

const limits = { bytes: 16_000_000, ms: 8000 };

/** Never throws, and prints only the host's own form. A host takes some exit statuses for a refusal, so it sets none. */
export async function runHook(words: readonly string[]): Promise<void> {
  const complain = (message: string): unknown => process.stderr.write(`unrepeat hook: ${message}\n`);
  setTimeout(() => {
    complain(`It timed out after ${limits.ms / 1000} seconds, so the agent continues without it.`);
    process.exit(0);
  }, limits.ms).unref();
  try {
    const event = await readEvent();
    const host = hostIn(words);
    const isOn = /^\s*(?:on)?\s*$/i.test(process.env.UNREPEAT_MODE ?? '');
    const answer = isOn && (await answerTo(host, event));
    if (answer) process.stdout.on('error', () => {}).write(`${JSON.stringify(answer)}\n`);
  } catch (error) {
    complain(Object(error).message);
  }
}

function hostIn([name = '']: readonly string[]): HostName {
  if (Object.hasOwn(hosts, name)) return name as HostName;
  throw new Error(`There is no host "${name}". Choose from: ${Object.keys(hosts).join(', ')}.`);
}

/** It reads to the end even past the limit, since a host may fail on a closed pipe. */
async function readEvent(): Promise<JsonObject> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size <= limits.bytes) chunks.push(chunk);
  }
  if (size > limits.bytes)
    throw new Error(`The event is over ${limits.bytes / 1e6} MB, so it was not checked.`);
  try {
    // On Windows a host's shell may put a byte order mark first.
    return Object(JSON.parse(Buffer.concat(chunks).toString().trim()));
  } catch {
    throw new Error(
      'Standard input must hold one event, as a JSON object. A coding agent runs this command; `unrepeat init` sets that up.',
    );
  }
}
