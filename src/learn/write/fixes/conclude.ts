import { inUse } from '../../../core/lesson.js';
import { within } from '../../../core/scope.js';
import { type Diagnosis, prevailingFaults } from '../../../core/taxonomy.js';
import { orDropped } from '../../../platform/models/ask.js';
import { by, diagnosesOf, type ModelContext } from '../../model/context.js';
import { conclusionsOf, finalReflection, merge } from '../../model/merge.js';
import { readTaxonomy } from '../../taxonomy/taxonomy.js';
import { tracesOf } from '../../traces-of.js';

const composedAtOnce = 200;

/** The paper has a model merge the levels. That is a call for each run, and one more round for a batch. */
const isMergedByModel = ({ exhaustive, models }: ModelContext): boolean =>
  exhaustive === true && !models('reflector').deferred;

/** Lists of the runs that have a micro reflection and no final one. */
export async function unconcludedIn(context: ModelContext): Promise<string[][]> {
  const diagnoses = await context.store.taxonomy.diagnoses();
  const open = diagnoses.filter(
    ({ author, basis, micro, merged }) => author === 'model' && basis && micro && merged === undefined,
  );
  const ids = open.map(({ trajectory }) => trajectory);
  const size = isMergedByModel(context) ? 1 : composedAtOnce;
  return Array.from({ length: Math.ceil(ids.length / size) }, (_, at) =>
    ids.slice(at * size, (at + 1) * size),
  );
}

/** Gives each run its final reflection, which is what `train` teaches. */
export async function concludeRuns(ids: readonly string[], context: ModelContext): Promise<void> {
  const { store, models } = context;
  const diagnoses = await diagnosesOf(store, ids);
  const taxonomy = await readTaxonomy(store);
  const lessons = await store.lessons.list(inUse);
  const concluded: Diagnosis[] = [];
  for (const { id, trajectory, reference } of await tracesOf(store, ids)) {
    const said = diagnoses.get(id) ?? [];
    const model = by('model', said);
    if (!model) continue;
    const scope = within(context.scope, 'merge', id);
    const faults = taxonomy.resolve(prevailingFaults(said), trajectory);
    const conclusions = conclusionsOf({ faults, micro: model.micro }, taxonomy, lessons);
    const ask = (): Promise<string> =>
      merge(models('reflector'), { ...conclusions, faults: model.faults }, scope);
    const written = isMergedByModel(context)
      ? await orDropped(`the merged reflection of ${id}`, scope, ask)
      : undefined;
    concluded.push({ ...model, merged: finalReflection(written, conclusions, reference) });
  }
  await store.taxonomy.saveDiagnoses(concluded);
}
