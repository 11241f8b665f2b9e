import { UnrepeatError, UsageError } from '../core/errors.js';
import { type Exposure, inUse, type Lesson, lessonText } from '../core/lesson.js';
import { best } from '../core/lists.js';
import { callText } from '../core/message.js';
import type { Store, StoredTrace, TraceHead } from '../core/store.js';
import type { Diagnosis } from '../core/taxonomy.js';
import type { Verdict } from '../core/trial.js';
import { outcomeOf } from '../learn/examine/examine.js';
import { type Account, accounts, type CreditedFault } from '../learn/taxonomy/accounts.js';
import { readTaxonomy, type Taxonomy } from '../learn/taxonomy/taxonomy.js';
import { examplesId } from '../lessons/examples/index.js';
import { findTrace } from '../lessons/find.js';

/** A trajectory with all that has been said of it. It leaves out the labels that only measurements read. */
export interface ShownRun extends Omit<StoredTrace, 'hidden'> {
  /** Every verdict that stands, oldest first. `verdict` is the one that counts. */
  verdicts: readonly Verdict[];
  /** The faults that count, under the current types. The decisive one is first. */
  faults: (CreditedFault & { typeName?: string })[];
  /** As each author stored them, with the model's micro and merged reflections. */
  diagnoses: Diagnosis[];
  /** The lessons for its faults' types: the macro level. */
  lessons: (Lesson & { text: string })[];
  /** The lessons that it was shown or denied, as they read then. */
  exposures: (Exposure & { text?: string })[];
}

export async function showRun(store: Store, text: string): Promise<ShownRun> {
  const { hidden: _, ...trace } = await findTrace(store, text);
  const ids = [trace.id];
  const taxonomy = await readTaxonomy(store);
  let account: Account | undefined;
  for await (const found of accounts(store, taxonomy, { ids })) account = found;
  const faults = (account?.faults ?? []).map((fault) => ({
    ...fault,
    typeName: taxonomy.type(fault.type)?.name,
  }));
  const exposures = (await store.lessons.exposures(trace.id)).map(async (exposure) => {
    if (exposure.lesson === examplesId) return { ...exposure, text: 'Similar tasks that went right.' };
    const lesson = (await store.lessons.versions(exposure.lesson)).find(
      ({ version }) => version === exposure.version,
    );
    return { ...exposure, text: lesson && lessonText(lesson) };
  });
  return {
    ...trace,
    verdicts: account?.head.verdicts ?? [],
    faults,
    diagnoses: await store.taxonomy.diagnoses(ids),
    lessons: await lessonsFor(
      store,
      taxonomy,
      faults.map(({ type }) => type),
    ),
    exposures: await Promise.all(exposures),
  };
}

/** Those in use or on trial for these current types, or for the types that they were split from. */
export async function lessonsFor(
  store: Store,
  taxonomy: Taxonomy,
  types: readonly (string | undefined)[],
): Promise<ShownRun['lessons']> {
  const wanted = new Set(types.flatMap((id) => [id, taxonomy.type(taxonomy.type(id)?.split?.from)?.id]));
  wanted.delete(undefined);
  const lessons = wanted.size > 0 ? await store.lessons.list(inUse) : [];
  return lessons
    .filter(({ type }) => wanted.has(taxonomy.type(type)?.id))
    .map((lesson) => ({ ...lesson, text: lessonText(lesson) }));
}

const mostTried = 50;

/** The trial of the same task with the other outcome whose calls are most like this one's. */
export async function counterpart(store: Store, run: ShownRun): Promise<string> {
  const passed = outcomeOf(run) !== 'passed';
  const heads: TraceHead[] = [];
  for await (const head of store.traces.heads({ taskKey: run.taskKey, passed })) {
    heads.push(head);
    if (heads.length === mostTried) break;
  }
  const own = callsOf(run);
  const trials: { id: string; shared: number }[] = [];
  for await (const trial of store.traces.read({ ids: heads.map(({ id }) => id) })) {
    const calls = callsOf(trial);
    trials.push({
      id: trial.id,
      shared: [...calls].filter((call) => own.has(call)).length / (calls.size + own.size + 1),
    });
  }
  const closest = best(trials, ({ shared }) => shared);
  if (closest) return closest.id;
  throw new UnrepeatError(
    `No other run of this task ${passed ? 'passed' : 'failed'}. Leave out --beside, or give it the id of any run.`,
  );
}

const callsOf = ({ trajectory }: Pick<StoredTrace, 'trajectory'>): Set<string> =>
  new Set(trajectory.steps.flatMap(({ calls = [] }) => calls.map(callText)));

export function expectStep({ trajectory: { steps } }: Pick<StoredTrace, 'trajectory'>, step: number): void {
  if (steps.some(({ index }) => index === step)) return;
  const range =
    steps.length > 0 ? `Its steps go from ${steps[0]?.index} to ${steps.at(-1)?.index}.` : 'It has no steps.';
  throw new UsageError(`That run has no step ${step}. ${range}`);
}
