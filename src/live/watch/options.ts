import { UsageError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import type { Reflector } from '../../core/roles.js';
import { type ModelLike, toModel } from '../../models/to-model.js';
import { foresight } from './foresight.js';
import { type Approve, type GuardKind, guardKinds } from './guards.js';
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
  /** By the tool's name. `*` stands for every other tool that may change something. */
  guards?: Readonly<Record<string, GuardKind>>;
  approve?: Approve;
}

/** The options, checked and ready for use. */
export interface Watch extends Pick<WatchOptions, 'reflector' | 'approve'> {
  triggers: readonly Trigger[];
  maxReflections: number;
  guards: ReadonlyMap<string, GuardKind>;
}

export function watchOf(options: WatchOptions): Watch {
  const { reflectOn = [], maxReflections = 3, approve } = options;
  const model = options.model === undefined ? undefined : toModel(options.model);
  const reflector = options.reflector ?? (model && liveReflector(model));
  if (reflectOn.length > 0 && !reflector)
    throw new UsageError('Reflecting in a conversation needs a model, or a reflector.');
  if (!Number.isInteger(maxReflections) || maxReflections < 0)
    throw new UsageError(`maxReflections must be a whole number from 0 up, not ${maxReflections}.`);

  const guards = new Map(Object.entries(options.guards ?? {}));
  for (const [tool, kind] of guards) {
    if (tool !== '*' && /[*,]/.test(tool))
      throw new UsageError(`A guard is on one tool by its whole name, or on *, not on "${tool}".`);
    if (!guardKinds.includes(kind))
      throw new UsageError(`The guard on ${tool} must be ${guardKinds.join(', ')}, not "${kind}".`);
    if (kind === 'approval' && !approve)
      throw new UsageError(`The guard on ${tool} needs an \`approve\` function.`);
  }
  // Foresight costs a call, which is saved when another has fired.
  const ordered = reflectOn.toSorted((a, b) => Number(a === 'foresight') - Number(b === 'foresight'));
  const triggers = ordered.map((given) => (typeof given === 'string' ? triggerNamed(given, model) : given));
  return { triggers, reflector, maxReflections, guards, approve };
}

function triggerNamed(name: string, model?: Model): Trigger {
  if (name === 'foresight' && !model)
    throw new UsageError('foresight needs a model, to predict what the user says.');
  if (name === 'foresight' && model) return foresight(model);
  const [, turns] = /^every:([1-9]\d*)$/.exec(name) ?? [];
  const trigger = turns ? every(Number(turns)) : cheapTriggers.find((one) => one.name === name);
  if (trigger) return trigger;
  const names = cheapTriggers.map((one) => one.name).join(', ');
  throw new UsageError(`There is no trigger "${name}". Choose from: foresight, ${names}, every:N.`);
}
