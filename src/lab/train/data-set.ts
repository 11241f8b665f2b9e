import { basename } from 'node:path';
import { UnrepeatError } from '../../core/errors.js';
import { fingerprint } from '../../core/json.js';
import { inUse } from '../../core/lesson.js';
import type { Store, StoredTrace } from '../../core/store.js';
import type { Verdict } from '../../core/trial.js';
import { readTaxonomy } from '../../learn/taxonomy/index.js';
import { exampleOf, type Fitting } from './examples.js';
import type { Example, Recipe } from './recipe.js';
import { type Draw, keysOf, type Sides, sidesOf, type TaskExamples } from './sides.js';

export interface DataSettings extends Fitting, Pick<Draw, 'heldOut' | 'seed'> {}

export interface DataSet extends Sides {
  recipe: Recipe;
  /** How many failures or pairs gave no example, by the reason. */
  leftOut: Record<string, number>;
  /** The benchmarks and files that the runs came from. */
  sources: string[];
}

export interface Limits extends Pick<Draw, 'trainedOn'> {
  forbidsTraining(collection: string): Promise<boolean | undefined>;
}

/** Fewer teach nothing, and OpenAI refuses them too. */
const fewest = 10;

export async function dataSetOf(
  store: Store,
  recipe: Recipe,
  settings: DataSettings,
  { forbidsTraining, trainedOn }: Limits,
): Promise<DataSet> {
  const material = { store, taxonomy: await readTaxonomy(store), lessons: await store.lessons.list(inUse) };
  const tasks: TaskExamples[] = [];
  const seen = new Set<string>();
  const sources = new Set<string>();
  const leftOut: DataSet['leftOut'] = {};
  const leave = (reason: string): [] => {
    leftOut[reason] = (leftOut[reason] ?? 0) + 1;
    return [];
  };

  for await (const trials of byTask(store.traces.read())) {
    const { collection = '', format = '', file } = trials[0]?.source ?? {};
    const leads = (await forbidsTraining(collection))
      ? trials.map(() => `from ${collection}, whose licence forbids training`)
      : await recipe.leads(await asChecked(trials, store), material);
    const examples = leads.flatMap((lead) => {
      const example = typeof lead === 'string' ? lead : exampleOf(lead, settings);
      if (typeof example === 'string') return leave(example);
      const key = keyOf(example);
      if (seen.has(key)) return leave('the same as another');
      seen.add(key);
      return example;
    });
    if (examples.length === 0) continue;
    tasks.push({ ...keysOf(trials), examples });
    sources.add(format !== 'unrepeat' && file ? basename(file) : collection || format);
  }
  const data = {
    recipe,
    ...sidesOf(tasks, { ...settings, trainedOn }),
    leftOut,
    sources: [...sources].sort(),
  };
  if (data.train.length < fewest || data.heldOut.length === 0) throw tooFew(data);
  return data;
}

/** A reflector meets what the check said, and never a hidden grade. */
async function asChecked(trials: readonly StoredTrace[], store: Store): Promise<StoredTrace[]> {
  const checks = new Map<string, Verdict | undefined>();
  const ids = trials.flatMap(({ id, verdict }) => (verdict?.hidden ? id : []));
  for await (const { id, verdicts } of ids.length > 0 ? store.traces.heads({ ids }) : [])
    checks.set(
      id,
      verdicts.findLast(({ hidden }) => !hidden),
    );
  return trials.map((trial) => (checks.has(trial.id) ? { ...trial, verdict: checks.get(trial.id) } : trial));
}

/** One prompt has one right reply, but may have several pairs. */
const keyOf = ({ prompt, better, worse }: Omit<Example, 'task'>): string =>
  fingerprint([prompt, worse && [better, worse]]);

async function* byTask(traces: AsyncIterable<StoredTrace>): AsyncIterable<StoredTrace[]> {
  const trials: StoredTrace[] = [];
  for await (const trace of traces) {
    if (trials[0] && trials[0].taskKey !== trace.taskKey) yield trials.splice(0);
    trials.push(trace);
  }
  if (trials.length > 0) yield trials;
}

export const leftOutText = (leftOut: DataSet['leftOut']): string =>
  Object.entries(leftOut)
    .map(([reason, count]) => `${count} ${reason}`)
    .join('; ');

function tooFew({ recipe, train, heldOut, leftOut }: DataSet): UnrepeatError {
  const lost = leftOutText(leftOut);
  return new UnrepeatError(
    `The recipe ${recipe.name} needs ${fewest} examples to train on and one of another task to hold out. The store gives ${train.length} and ${heldOut.length}.${lost && ` Left out: ${lost}.`} ${recipe.remedy}`,
  );
}
