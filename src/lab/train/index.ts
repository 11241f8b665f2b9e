import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { UsageError } from '../../core/errors.js';
import type { Job } from '../../core/job.js';
import { fingerprint } from '../../core/json.js';
import { unique } from '../../core/lists.js';
import { type Scope, toScope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { buildOnce } from '../../platform/files/cache.js';
import { inJob } from '../../platform/jobs/in-job.js';
import { convertLora } from '../../platform/models/local/convert/lora.js';
import { expectStore } from '../../platform/store/expect-store.js';
import { recordedTraining } from '../recording.js';
import { type Card, labelOf } from './card.js';
import { dataFor, type ExportOptions } from './data.js';
import { summaryOf, writeDataSet, writeLines } from './data-files.js';
import type { DataSet } from './data-set.js';
import { namingTypes } from './naming.js';
import { recipeNamed } from './recipes/index.js';
import {
  adapterFile,
  draftsIn,
  findReflector,
  type StoredReflector,
  saveVersion,
  versionsFolderOf,
} from './reflectors.js';
import { scoredRows, scoresOf } from './scores.js';
import { presets, settingsOf, type TrainSettings } from './settings.js';
import { checkBase, runTrainer } from './trainer.js';

export interface TrainOptions
  extends Partial<TrainSettings>,
    Pick<ExportOptions, 'recipe'>,
    Partial<Pick<Scope, 'signal' | 'emit'>> {
  /** The default is the recipe's. A name that is taken gets a new version. */
  name?: string;
  preset?: keyof typeof presets;
  /** A reflector to go on from. Its base and rank hold. */
  from?: string;
  /** Start over, rather than go on from a checkpoint. */
  fresh?: boolean;
}

interface Work {
  draft: string;
  data: DataSet;
  settings: TrainSettings;
  from?: StoredReflector;
}

/** Trains a reflector on the store, scores it and keeps it. With the same data and options, it resumes. */
export async function train(store: Store, options: TrainOptions = {}): Promise<StoredReflector> {
  expectStore(store, 'train');
  const recipe = recipeNamed(options.recipe);
  if (recipe.exportOnly)
    throw new UsageError(
      `The recipe ${recipe.name} is for the agent's own model, not a reflector. Use \`unrepeat train export\`.`,
    );
  const { name = recipe.name, preset } = options;
  const versionsFolder = versionsFolderOf(store.folder, name);
  const from = options.from === undefined ? undefined : findReflector(store.folder, options.from);
  const settings = settingsOf(
    recipe,
    preset ? presets[preset] : {},
    ...inherited(from, options),
    placed(options),
  );
  checkBase(settings);
  const data = await dataFor(store, recipe, settings, from?.card.tasks.train);

  const identity = {
    name,
    settings,
    from: from?.folder,
    data: fingerprint([data.train, data.heldOut].map((side) => side.map((one) => fingerprint(one)))),
    recipe: recipe.name,
  };
  const draft = join(versionsFolder, `draft-${fingerprint(identity, 10)}`);
  const job = await store.jobs.open('train', identity, options);
  const { reflector } = await inJob(job, toScope(options), async (scope) => {
    if (job.resumed)
      scope.emit({ type: 'notice', message: 'Resuming an unfinished training. To start over, add --fresh.' });
    else await rm(draft, { recursive: true, force: true });
    for (const other of draftsIn(versionsFolder).filter((one) => one !== draft)) {
      const message = `${other} is an unfinished training with other data or settings, so this one cannot go on from it. Remove it unless you will resume it.`;
      scope.emit({ type: 'notice', message });
    }
    const card = await recordedTraining({ store, job, scope, name, base: basename(settings.base) }, (inner) =>
      trainIn(job, { draft, data, settings, from }, inner),
    );
    const reflector = await saveVersion(join(draft, 'adapter'), versionsFolder, { format: 1, name, ...card });
    await rm(draft, { recursive: true, force: true });
    return { reflector, errors: 0 };
  });
  return reflector;
}

async function trainIn(
  job: Job,
  { draft, data, settings, from }: Work,
  scope: Scope,
): Promise<Omit<Card, 'format' | 'name' | 'version'>> {
  const { heldOut, inputs } = data;
  await writeDataSet(join(draft, 'data'), data, 'trl', settings);
  await writeLines(join(draft, 'scored.jsonl'), scoredRows(heldOut));
  const trained = await runTrainer(draft, { ...settings, from: from?.folder }, scope);

  const folder = join(draft, 'adapter');
  // A file that is written again would be another model to the journal.
  await buildOnce(join(folder, adapterFile), scope, (path) => convertLora(folder, 'base_config.json', path));
  for (const spare of ['ref', 'training_args.bin'])
    await rm(join(folder, spare), { recursive: true, force: true });
  await cp(join(draft, 'data'), join(folder, 'data'), { recursive: true });
  const named = heldOut.some(({ worse }) => worse)
    ? undefined
    : await namingTypes(job, folder, data, settings, scope);
  return {
    created: new Date().toISOString(),
    from: from && labelOf(from.card),
    settings,
    device: trained.device,
    steps: trained.steps,
    data: summaryOf(data),
    scores: scoresOf(heldOut, trained, named),
    tasks: {
      train: unique([...(from?.card.tasks.train ?? []), ...inputs.train]),
      heldOut: unique([...(from?.card.tasks.heldOut ?? []), ...inputs.heldOut]),
    },
  };
}

function inherited(from: StoredReflector | undefined, options: TrainOptions): Partial<TrainSettings>[] {
  if (!from) return [];
  const own = (['base', 'gguf', 'rank'] as const).find((key) => options[key] !== undefined);
  if (own) throw new UsageError(`With --from, --${own} is taken from ${labelOf(from.card)}. Leave it out.`);
  const { base, gguf, rank, maxLength } = from.card.settings;
  return [{ base, gguf, rank, maxLength }];
}

/** The card must lead to the same weights from any folder. */
function placed(options: TrainOptions): TrainOptions {
  const whole = (name?: string): string | undefined => (name && existsSync(name) ? resolve(name) : name);
  return { ...options, base: whole(options.base), gguf: whole(options.gguf) };
}
