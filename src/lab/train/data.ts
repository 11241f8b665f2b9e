import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import type { Store } from '../../core/store.js';
import { expectStore } from '../../platform/store/expect-store.js';
import { benchmarks } from '../benchmarks/index.js';
import { type DataFormat, type DataSummary, dataFiles, summaryOf, writeDataSet } from './data-files.js';
import { type DataSet, type DataSettings, dataSetOf } from './data-set.js';
import type { Recipe } from './recipe.js';
import { recipeNamed } from './recipes/index.js';
import { settingsOf } from './settings.js';

export interface ExportOptions extends Partial<DataSettings> {
  /** `samule`, which is the default, `retroformer` or `hindsight`. */
  recipe?: string;
  /** The default is `trl`. */
  format?: DataFormat;
  /** Replace the files of an earlier export. */
  force?: boolean;
}

export function dataFor(
  store: Store,
  recipe: Recipe,
  settings: DataSettings,
  trainedOn?: readonly string[],
): Promise<DataSet> {
  const forbidsTraining = async (name: string) => (await benchmarks.get(name)?.())?.forbidsTraining;
  return dataSetOf(store, recipe, settings, { forbidsTraining, trainedOn });
}

/** Writes `train.jsonl`, `held-out.jsonl` and a data card. It needs no Python and no model. */
export async function exportTrainingData(
  store: Store,
  folder: string,
  options: ExportOptions = {},
): Promise<DataSummary> {
  expectStore(store, 'exportTrainingData');
  const recipe = recipeNamed(options.recipe);
  const settings = settingsOf(recipe, options);
  const taken = dataFiles.map((name) => join(folder, name)).find(existsSync);
  if (taken && !options.force)
    throw new UsageError(`${taken} already exists. Name another folder, or add --force.`);
  const data = await dataFor(store, recipe, settings);
  await writeDataSet(folder, data, options.format ?? 'trl', settings);
  return summaryOf(data);
}
