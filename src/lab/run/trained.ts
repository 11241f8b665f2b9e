import { UsageError } from '../../core/errors.js';
import type { Job } from '../../core/job.js';
import type { Model } from '../../core/model.js';
import type { Store } from '../../core/store.js';
import type { Task } from '../../core/trial.js';
import { jobModels } from '../../platform/jobs/job-models.js';
import { inputKey } from '../measures/split.js';
import type { Method } from '../methods/method.js';
import { labelOf } from '../train/card.js';
import { findReflector, modelOf, type StoredReflector } from '../train/reflectors.js';
import type { RunSettings } from './settings.js';

/** By the name of the method that uses each. */
export type Reflectors = ReadonlyMap<string, StoredReflector>;

type Settings = Omit<RunSettings, 'method' | 'recall'>;

export function reflectorsFor(
  methods: readonly Method[],
  { reflector: named = {} }: Settings,
  { folder }: Store,
): Reflectors {
  const takers = methods.filter(({ trained }) => trained);
  const unused = Object.keys(named).find((key) => !takers.some(({ name }) => key === '*' || key === name));
  if (unused) {
    throw new UsageError(
      `--reflector ${named[unused]} is not used by any method of this job. The methods samule, retroformer, sample-reflections, foresight and triggers take one.`,
    );
  }
  return new Map(
    takers.flatMap(({ name, trained }) => {
      const wanted = named[name] ?? named['*'] ?? (trained === 'needed' ? name : undefined);
      return wanted === undefined ? [] : [[name, findReflector(folder, wanted)]];
    }),
  );
}

/** A newer version makes another job. */
export function reflectorIdentity(reflectors: Reflectors): Record<string, string> | undefined {
  const labels = [...reflectors].map(([method, { card }]) => [method, labelOf(card)]);
  return labels.length > 0 ? Object.fromEntries(labels) : undefined;
}

export function trainedModels(job: Job, reflectors: Reflectors, settings: Settings): Map<string, Model> {
  return new Map(
    [...reflectors].map(([method, reflector]) => [
      method,
      jobModels(job, { ...settings, reflectorModel: modelOf(reflector) })('reflector'),
    ]),
  );
}

/** Names a task that a reflector's data came from, if there is one. */
export function seenInTraining(reflectors: Reflectors, tasks: readonly Task[]): string | undefined {
  for (const { card } of reflectors.values()) {
    const known = new Set(Object.values(card.tasks).flat());
    const seen = tasks.filter((task) => known.has(inputKey(task)));
    if (seen[0])
      return `${labelOf(card)} was made from ${seen.length} of these tasks, such as ${seen[0].id}, so its results on them are too optimistic.`;
  }
}
