import { UsageError } from '../../core/errors.js';
import type { Reflector } from '../../core/roles.js';
import type { Store } from '../../core/store.js';
import type { LoopOptions } from '../../core/trial-loop.js';
import type { ModelLike } from '../../platform/models/to-model.js';
import { carryAll, carryLastAttempt, carryNothing, carryReflections } from './carry.js';
import { promptedReflector } from './prompted-reflector.js';
import { type RetryOptions, repeating, type Solver } from './repeating.js';

export interface ReflexionOptions extends RetryOptions {
  /** Writes the reflections. */
  model?: ModelLike;
  /** Writes them in place of `model`. */
  reflector?: Reflector;
  /** What the next trial is told about the failure. The default is `reflections`. */
  carry?: 'nothing' | 'last-attempt' | 'reflections' | 'both';
  /** How many reflections the actor is shown. The default is 3. */
  memory?: number;
  /** Keeps a task's reflections for later calls and processes. */
  store?: Pick<Store, 'reflections'>;
}

/** After a failure, say in words what went wrong, and try again with that in view (Shinn et al., 2023). */
export function reflexion(options: ReflexionOptions): Solver {
  const { store, memory = 3 } = options;
  const solve = repeating(options, loopFor({ ...options, memory }));
  if (!store) return solve;
  return async (task, context) =>
    solve(task, { ...context, reflections: await store.reflections.latest(task, memory) });
}

function loopFor(options: ReflexionOptions & { memory: number }): Pick<LoopOptions, 'carry' | 'reflector'> {
  const { carry = 'reflections', memory } = options;
  switch (carry) {
    case 'nothing':
      return { carry: carryNothing };
    case 'last-attempt':
      return { carry: carryLastAttempt };
    case 'reflections':
      return { carry: carryReflections(memory), reflector: reflectorFor(options) };
    case 'both':
      return {
        carry: carryAll(carryLastAttempt, carryReflections(memory)),
        reflector: reflectorFor(options),
      };
    default:
      throw new UsageError(`carry must be nothing, last-attempt, reflections or both, not "${carry}".`);
  }
}

function reflectorFor({ model, memory, store, reflector }: ReflexionOptions): Reflector {
  const reflect = reflector ?? (model && promptedReflector({ model, memory }));
  if (!reflect) throw new UsageError('reflexion needs a `model` to write the reflections, or a `reflector`.');
  return async (trials, context) => {
    const reflection = await reflect(trials, context);
    if (reflection && trials[0]) await store?.reflections.add(trials[0].trajectory.task, reflection);
    return reflection;
  };
}
