import type { Job } from '../../core/job.js';
import { unique } from '../../core/lists.js';
import { type Scope, within } from '../../core/scope.js';
import { inProcess } from '../../platform/jobs/in-process.js';
import { jobModels } from '../../platform/jobs/job-models.js';
import { estimateTokens } from '../../platform/models/fit.js';
import { localModel } from '../../platform/models/local/index.js';
import type { DataSet } from './data-set.js';
import type { Example } from './recipe.js';
import { engineBaseOf, modelOf } from './reflectors.js';
import { type Named, typeByBase, typeByTrained, typeIn } from './scores.js';
import type { TrainSettings } from './settings.js';

const roomForTypes = 1000;

/** Has the base and the adapter in `folder` name each held-out failure's type, on the engine that will run them. */
export function namingTypes(
  job: Job,
  folder: string,
  data: DataSet,
  settings: TrainSettings,
  scope: Scope,
): Promise<Named[]> {
  const { train, heldOut } = data;
  const types = commonest(train.map(typeIn));
  // The engine states the list a second time, as the reply's form.
  const contextSize = settings.maxLength + 2 * roomForTypes + 200;
  const models = jobModels(job, {
    seed: settings.seed,
    evaluatorModel: localModel(engineBaseOf(settings), { contextSize }),
    reflectorModel: modelOf({ folder, card: { settings } }),
  });
  let done = 0;

  async function name([at, example]: [number, Example]): Promise<Named> {
    const place = within(scope, `example:${at}`);
    const base = await typeByBase(models('evaluator'), example, types, place);
    const trained = await typeByTrained(models('reflector'), example, place);
    done++;
    scope.emit({ type: 'progress', label: 'Naming types', done, total: heldOut.length });
    return [base === typeIn(example), trained === typeIn(example)];
  }
  return inProcess({ name }).map('name', [...heldOut.entries()]);
}

function commonest(names: readonly string[]): string[] {
  const count = (name: string): number => names.filter((other) => other === name).length;
  let left = roomForTypes;
  const ranked = unique(names)
    .map((name) => ({ name, count: count(name) }))
    .sort((a, b) => b.count - a.count);
  return ranked.flatMap(({ name }) => {
    left -= estimateTokens(name) + 2;
    return left >= 0 ? name : [];
  });
}
