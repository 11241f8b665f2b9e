import { fingerprint } from '../../core/json.js';
import type { Embedder, Models } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import type { Store, StoredTrace } from '../../core/store.js';
import type { Diagnosis } from '../../core/taxonomy.js';
import type { CommonTextFor } from '../common-text/index.js';
import type { Detector } from '../examine/detector.js';
import type { ToolGuide } from '../examine/tool-guide.js';

export interface StudySettings {
  /** Which levels may read a task's reference. The default is `micro`. With `none`, the detectors do not either. */
  reference?: 'none' | 'micro' | 'micro+meso';
  /** The model reads every run, as in the paper, and not a sample of each kind. */
  exhaustive?: boolean;
  /** How many runs with no verdict the model judges in one job, unless `exhaustive`. The default is 200. */
  judge?: number;
  /** The model looks at these trajectories alone. */
  only?: readonly string[];
  /** Calls at once. The default is 4. */
  concurrency?: number;
}

/** What the units that call a model work with. */
export interface Workshop extends StudySettings {
  store: Store;
  models: Models;
  embedder?: Embedder;
  detectors: readonly Detector[];
  guide: ToolGuide;
  commonText: CommonTextFor;
  scope: Scope;
}

/** Changes when a reading is out of date: the run has grown, or another model or other levels are asked for. */
export function basisOf({ trajectory }: StoredTrace, { models, reference = 'micro' }: Workshop): string {
  return fingerprint([trajectory.steps.length, models('reflector').name, reference], 12);
}

/** By trajectory. */
export async function diagnosesOf(store: Store, ids?: readonly string[]): Promise<Map<string, Diagnosis[]>> {
  const found = new Map<string, Diagnosis[]>();
  for (const diagnosis of await store.taxonomy.diagnoses(ids))
    found.set(diagnosis.trajectory, [...(found.get(diagnosis.trajectory) ?? []), diagnosis]);
  return found;
}

export const by = (author: Diagnosis['author'], all: readonly Diagnosis[] = []): Diagnosis | undefined =>
  all.find((diagnosis) => diagnosis.author === author);
