import { UsageError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import type { StudySettings } from '../../learn/options.js';
import { modelIdentity } from '../../platform/jobs/job-models.js';
import { methodNamed } from '../methods/index.js';
import type { Method, MethodParts } from '../methods/method.js';
import { taskIdentity } from '../run/index.js';
import type { RunSettings } from '../run/settings.js';
import { type Reflectors, reflectorIdentity } from '../run/trained.js';
import { withCurve } from './curve.js';

export interface CompareSettings
  extends Omit<RunSettings, 'method' | 'recall'>,
    Pick<StudySettings, 'reference' | 'exhaustive'> {
  methods: readonly string[];
  /** How often each task is run, each time with other seeds. The default is 1. */
  repeats?: number;
  /** How many tasks a learning phase gets. */
  train?: number;
  /** Smaller numbers of training tasks, after each of which the methods that learn are tested too. */
  curve?: readonly number[];
}

export function methodsOf({ methods: names, examples, curve }: CompareSettings): Method[] {
  const methods = names.map(methodNamed);
  const twice = methods.find((method, at) => methods.indexOf(method) < at);
  if (twice) throw new UsageError(`${twice.name} is named twice. To run a method again, add --repeats.`);
  if (examples !== undefined && !methods.some(({ learning }) => learning?.examples))
    throw new UsageError(
      'None of these methods shows examples. Add examples, lessons-and-examples or coaching to --methods.',
    );
  if (methods.length > 0) return withCurve(methods, curve);
  throw new UsageError('Name the methods to compare, such as --methods retry,reflexion.');
}

/** A method that lacks a model says so when it is built. Better now than after another has made an attempt. */
export function checkMethods(
  methods: readonly Method[],
  given: Omit<MethodParts, 'evaluator'>,
  trained: ReadonlyMap<string, Model>,
): void {
  const evaluator: MethodParts['evaluator'] = async () => ({ passed: null, judge: 'tool' });
  for (const { name, solver, learning } of methods) {
    const parts = { ...given, evaluator, trained: trained.get(name) };
    learning?.practise(parts);
    solver(parts);
  }
}

/** What makes two experiments the same. Caps and concurrency are left out, so that changing one resumes. */
export function identityOf(settings: CompareSettings, reflectors: Reflectors) {
  const { trials, memory, examples, temperature, repeats = 1, train, reference, exhaustive } = settings;
  return {
    ...taskIdentity(settings),
    methods: methodsOf(settings).map(({ name }) => name),
    trials,
    memory,
    examples,
    temperature,
    repeats,
    train,
    reference,
    exhaustive,
    ...modelIdentity(settings),
    trained: reflectorIdentity(reflectors),
  };
}
