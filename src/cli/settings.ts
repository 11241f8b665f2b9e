import { existsSync, readFileSync } from 'node:fs';
import type { Command, OptionValues } from 'commander';
import { messageOf, UsageError } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import { isObject, type JsonObject } from '../core/json.js';

/** What may be set outside the command line. A cloned config can run no code with these. */
export const settable =
  `store agent model actorModel evaluatorModel reflectorModel userModel embedder baseUrl contextSize timeout retries seed
  concurrency rateLimit maxTokens maxCost price data trials method recall temperature memory holdout reads writes
  temporal taskQueue workerTimeout slots logFormat`.split(/\s+/);

/** A cluster tells a worker what code to run, and a database is sent the traces. Each is sent its password. */
const stray = (name: string): string =>
  `The server that "${name}" gives in unrepeat.config.json is used only when you name that file. Add --config unrepeat.config.json.`;

/** A setting comes from its flag, then UNREPEAT_*, then the config file, then its default. */
export function settle(command: Command, emit: Emit): OptionValues {
  const options = { ...command.opts() };
  const file = options.config ?? (process.env.UNREPEAT_CONFIG || undefined);
  const config = readConfig(file ?? 'unrepeat.config.json', file !== undefined);

  for (const option of command.options) {
    const name = option.attributeName();
    if (!settable.includes(name) || command.getOptionValueSource(name) === 'cli') continue;
    const variable = `UNREPEAT_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
    const value = process.env[variable] || config[name];
    if (value === undefined || value === null) continue;
    try {
      options[name] = option.parseArg ? option.parseArg(`${value}`, undefined) : `${value}`;
    } catch (error) {
      const origin = process.env[variable] ? variable : `"${name}" in the config file`;
      throw new UsageError(`${origin} is ${JSON.stringify(value)}. ${messageOf(error)}`);
    }
    if (process.env[variable] || file !== undefined) continue;
    if (name === 'baseUrl') withholdKey(emit);
    if (name === 'temporal' || (name === 'store' && `${value}`.includes('://')))
      throw new UsageError(stray(name));
  }
  if (command.getOptionValueSource('baseUrl') === 'cli' && command.name() !== 'worker')
    expectOwnServer(options);
  return options;
}

/** Whoever names a server does not expect their prompts to go to a provider instead. */
function expectOwnServer({
  model,
  actorModel,
  evaluatorModel,
  reflectorModel,
  userModel,
  watchModel,
  critics = [],
  embedder,
}: OptionValues): void {
  if (
    [model, actorModel, evaluatorModel, reflectorModel, userModel, watchModel, ...critics, embedder].some(
      (name) => /^\s*(compatible|ollama):/i.test(name),
    )
  )
    return;
  throw new UsageError('No model uses --base-url. To call that server, add --model compatible:NAME.');
}

/** A config that merely lies in the folder may be anyone's, so it does not get to say where a key goes. */
function withholdKey(emit: Emit): void {
  if (!process.env.UNREPEAT_API_KEY) return;
  delete process.env.UNREPEAT_API_KEY;
  const message =
    'UNREPEAT_API_KEY is not sent to the baseUrl in unrepeat.config.json. To send it, add --config unrepeat.config.json.';
  emit({ type: 'warning', message });
}

function readConfig(file: string, named: boolean): JsonObject {
  if (!named && !existsSync(file)) return {};
  let config: unknown;
  try {
    const bytes = readFileSync(file);
    const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
    config = JSON.parse(new TextDecoder(encoding).decode(bytes).trim() || '{}');
  } catch (error) {
    throw new UsageError(
      `Could not read the config file ${file}: ${messageOf(error)}. It must be a file of plain JSON, such as { "model": "local" }.`,
    );
  }
  if (!isObject(config)) throw new UsageError(`${file} must hold one object, such as { "model": "local" }.`);
  return Object.fromEntries(Object.entries(config).map(([key, value]) => [settingNamed(key, file), value]));
}

function settingNamed(key: string, file: string): string {
  const name = settable.find(
    (candidate) => candidate.toLowerCase() === key.replace(/[\s_-]/g, '').toLowerCase(),
  );
  if (name) return name;
  throw new UsageError(`${file} has no setting "${key}". Choose from: ${settable.join(', ')}.`);
}
