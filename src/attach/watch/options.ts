import { UsageError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import type { Reflector } from '../../core/roles.js';
import { type ModelLike, toModel } from '../../platform/models/to-model.js';
import { foresight } from './foresight.js';
import { type Approve, type GuardKind, type GuardRules, guardKinds } from './guards.js';
import { liveReflector } from './live-reflector.js';
import { cheapTriggers, every, type Trigger } from './triggers.js';

export type TriggerName = 'foresight' | 'tool-error' | 'loop' | 'correction' | 'unsure' | `every:${number}`;

export interface WatchOptions {
  /** When to reflect in the middle of a conversation. The default is never. */
  reflectOn?: readonly (TriggerName | Trigger)[];
  /** Writes the reflections, and predicts for `foresight`. */
  model?: ModelLike;
  /** Writes them in place of `model`, such as a trained one. */
  reflector?: Reflector;
  /** In one conversation. The default is 3. */
  maxReflections?: number;
  /** By the tool's name, in any case style and behind any namespace. `*` stands for every other tool that is not declared to only read. */
  guards?: Readonly<Record<string, GuardKind>>;
  /** The whole names of tools that change nothing, which `*` then leaves out. A tool's own `effect` overrules this. */
  reads?: readonly string[];
  approve?: Approve;
}

/** The options, checked and ready for use. */
export interface Watch extends GuardRules, Pick<WatchOptions, 'reflector' | 'approve'> {
  triggers: readonly Trigger[];
  maxReflections: number;
}

const known: Record<keyof WatchOptions, true> = {
  reflectOn: true,
  model: true,
  reflector: true,
  maxReflections: true,
  guards: true,
  reads: true,
  approve: true,
};

export const isPlainObject = (value: unknown): boolean =>
  Object.prototype.toString.call(value) === '[object Object]';

/** A misspelt option could be the one that holds the guards. `own` are the caller's further options. */
export function checkWatchNames(options: WatchOptions, own: readonly string[]): void {
  if (!isPlainObject(options))
    throw new UsageError("The watch options must be an object, such as { guards: { '*': 'second-look' } }.");
  const names = [...Object.keys(known), ...own];
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`There is no watch option "${unknown}". Choose from: ${names.join(', ')}.`);
}

export function watchOf(options: WatchOptions): Watch {
  const { reflectOn = [], maxReflections = 3, approve } = options;
  const model = options.model === undefined ? undefined : toModel(options.model);
  const reflector = options.reflector ?? (model && liveReflector(model));
  if (reflectOn.length > 0 && !reflector)
    throw new UsageError('Reflecting in a conversation needs a model, or a reflector.');
  if (!Number.isInteger(maxReflections) || maxReflections < 0)
    throw new UsageError(`maxReflections must be a whole number of 0 or more, not ${maxReflections}.`);

  // Foresight costs a call, which is saved when another has fired.
  const ordered = reflectOn.toSorted((a, b) => Number(a === 'foresight') - Number(b === 'foresight'));
  const triggers = ordered.map((given) => (typeof given === 'string' ? triggerNamed(given, model) : given));
  return { triggers, reflector, maxReflections, approve, ...rulesOf(options) };
}

function rulesOf({ guards: given = {}, reads = [], approve }: WatchOptions): GuardRules {
  if (!isPlainObject(given))
    throw new UsageError(
      "`guards` must be an object that maps tool names to kinds of guard, such as { cancel_order: 'approval' }.",
    );
  if (!Array.isArray(reads) || reads.some((name) => typeof name !== 'string'))
    throw new UsageError("`reads` must be a list of tool names, such as ['get_order'].");
  const guards = new Map(Object.entries(given));
  for (const [tool, kind] of guards) {
    if (tool !== '*' && /[*,]/.test(tool))
      throw new UsageError(
        `A guard needs a tool's full name, or * for all tools. Patterns such as "${tool}" are not supported.`,
      );
    if (!guardKinds.includes(kind))
      throw new UsageError(`The guard on ${tool} must be one of ${guardKinds.join(', ')}, not "${kind}".`);
    if (kind === 'approval' && typeof approve !== 'function')
      throw new UsageError(`The guard on ${tool} needs an \`approve\` function.`);
  }
  return { guards, reads };
}

function triggerNamed(name: string, model?: Model): Trigger {
  if (name === 'foresight' && !model)
    throw new UsageError("The foresight trigger needs a model, to predict the user's next message.");
  if (name === 'foresight' && model) return foresight(model);
  const [, turns] = /^every:([1-9]\d*)$/.exec(name) ?? [];
  const trigger = turns ? every(Number(turns)) : cheapTriggers.find((one) => one.name === name);
  if (trigger) return trigger;
  const names = cheapTriggers.map((one) => one.name).join(', ');
  throw new UsageError(`There is no trigger "${name}". Choose from: foresight, ${names}, every:N.`);
}
