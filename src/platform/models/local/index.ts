import { totalmem } from 'node:os';
import { UsageError } from '../../../core/errors.js';
import type { Model } from '../../../core/model.js';
import { type Scope, toScope, untilAborted } from '../../../core/scope.js';
import { toPrompt, toReply } from './conversation.js';
import { type Engine, type EngineSettings, openEngine } from './engine.js';
import { fetchAll, onDemand, stillToDownload } from './on-demand.js';
import { adapterAt, findWeights } from './weights.js';

export interface LocalOptions {
  /** Tokens of prompt and reply together. `UNREPEAT_CONTEXT_SIZE`, or 4,096. */
  contextSize?: number;
  /** At most; fewer run while other processes are busy. `UNREPEAT_THREADS`, or one for each core. */
  threads?: number;
  /** Calls that are decoded together; more wait. `UNREPEAT_PARALLEL`, or up to 4 as memory allows. */
  parallel?: number;
  /** The GGUF file of a LoRA adapter for this model. */
  adapter?: string;
}

const engineFor = onDemand<Engine>();

/**
 * A model that runs in this process. Nothing is fetched or loaded until the first call.
 * `name` is a catalogue name, a GGUF file or safetensors folder, or `OWNER/REPOSITORY[/FILE.gguf][@REVISION]`.
 */
export function localModel(name?: string, options: LocalOptions = {}): Model {
  const weights = findWeights(name);
  if (weights.embeds)
    throw new UsageError(`${name} is an embedding model, and cannot chat. Use it with --embedder local.`);
  const adapter = options.adapter === undefined ? undefined : adapterAt(options.adapter);
  const settings = { ...engineSettings(options), adapter: adapter?.path, adapterName: adapter?.name };
  return {
    name: `local:${weights.name}${adapter ? `+${adapter.name}` : ''}`,
    contextSize: settings.contextSize,
    blind: true,
    async generate(request, scope) {
      scope.signal.throwIfAborted();
      const prompt = toPrompt(request);
      const completion = engineFor(weights, settings, scope, (model) => openEngine(model, settings)).then(
        (engine) => engine(prompt, scope.signal),
      );
      return toReply(await untilAborted(completion, scope.signal), request);
    },
  };
}

/** Engine and weights together. For a repository outside the catalogue, the first call asks the hub. */
export async function missingDownloadBytes(name?: string): Promise<number> {
  return stillToDownload(findWeights(name), toScope());
}

export async function fetchLocalModel(name: string | undefined, scope: Scope): Promise<void> {
  await fetchAll(findWeights(name), scope);
}

export function engineSettings(options: LocalOptions = {}): EngineSettings {
  const roomFor = Math.max(1, Math.min(4, Math.floor(totalmem() / 3.5e9)));
  return {
    contextSize: setting('contextSize', 'UNREPEAT_CONTEXT_SIZE', 2 ** 20, options) ?? 4096,
    parallel: setting('parallel', 'UNREPEAT_PARALLEL', 64, options) ?? roomFor,
    threads: setting('threads', 'UNREPEAT_THREADS', 512, options),
  };
}

function setting(
  option: Exclude<keyof LocalOptions, 'adapter'>,
  variable: string,
  most: number,
  options: LocalOptions,
): number | undefined {
  const given = options[option] ?? (process.env[variable] || undefined);
  if (given === undefined) return undefined;
  const value = Number(given);
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new UsageError(
    `${options[option] === undefined ? variable : option} must be a whole number from 1 to ${most}, not ${JSON.stringify(given)}.`,
  );
}
