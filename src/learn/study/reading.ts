import { within } from '../../core/scope.js';
import type { StoredTrace } from '../../core/store.js';
import type { Diagnosis, Fault } from '../../core/taxonomy.js';
import { orDropped } from '../../platform/models/ask.js';
import { copiedFrom } from '../common-text/copied.js';
import { leftOut } from '../common-text/token.js';
import { type Dossiers, dossiersOf } from '../model/dossiers.js';
import { judge } from '../model/judge.js';
import { type Label, label, missingTypes, typesFor, type Wording } from '../model/meso.js';
import { micro } from '../model/micro.js';
import { currentTypes, proposeTypes } from '../taxonomy/index.js';
import { tracesOf } from '../traces-of.js';
import { basisOf, by, diagnosesOf, type Workshop } from './workshop.js';

/** A model's diagnosis whose new types are not yet in the taxonomy. */
export type Reading = Omit<Diagnosis, 'faults'> & { labels: Label[] };

interface File extends Dossiers {
  trace: StoredTrace;
  others: StoredTrace[];
  earlier?: Diagnosis;
}

const mostTrials = 12;

/** For trajectories of one task. */
async function filesOn(ids: readonly string[], { store, guide, detectors }: Workshop): Promise<File[]> {
  const [traces, diagnoses] = await Promise.all([tracesOf(store, ids), diagnosesOf(store, ids)]);
  const trials: StoredTrace[] = [];
  for await (const trial of store.traces.read({ taskKey: traces[0]?.taskKey ?? '' }))
    if (trials.push(trial) >= mostTrials) break;
  trials.sort((a, b) => Number(b.verdict?.passed === true) - Number(a.verdict?.passed === true));
  return traces.map((trace) => {
    const said = diagnoses.get(trace.id);
    const others = trials.filter(({ id }) => id !== trace.id);
    const faults = by('code', said)?.faults ?? [];
    return {
      trace,
      others,
      earlier: by('model', said),
      ...dossiersOf(trace, { others, faults, guide, detectors }),
    };
  });
}

export async function judgeRun(id: string, workshop: Workshop): Promise<void> {
  const { store, models, scope } = workshop;
  for (const { blind } of await filesOn([id], workshop))
    await store.traces.judge(
      id,
      'check',
      await judge(models('evaluator'), blind, within(scope, 'judge', id)),
    );
}

/** The micro and meso levels on failed trials of one task. The taxonomy is only read, so tasks can go side by side. */
export async function readTask(ids: readonly string[], workshop: Workshop): Promise<Reading[]> {
  const { store, models, reference = 'micro' } = workshop;
  const model = models('reflector');
  const taxonomy = await currentTypes(store);
  const readings: Reading[] = [];
  let added: Wording[] | undefined;

  for (const { trace, others, earlier, blind, informed } of await filesOn(ids, workshop)) {
    const scope = within(workshop.scope, 'read', trace.id);
    const asked = <T>(item: string, ask: () => Promise<T>) => orDropped(`${item} of ${trace.id}`, scope, ask);
    const forMeso = reference === 'micro+meso' ? informed : blind;
    const types = typesFor(model, blind, taxonomy);

    const practised = earlier?.basis === undefined ? earlier?.micro : undefined;
    const reflection =
      practised ?? (await asked('the micro reflection', () => micro(model, informed, scope)));
    if (!added) {
      const proposed = await asked('the new types', () =>
        missingTypes(model, forMeso, { others, types }, scope),
      );
      added = await inCommonWords(proposed ?? [], [trace, ...others], workshop);
    }
    const choices = [...types, ...added];
    const labels = await asked('the labels', () => label(model, forMeso, choices, scope));
    const written = { model: model.name, micro: reflection, basis: basisOf(trace, workshop) };
    readings.push({ trajectory: trace.id, author: 'model', ...written, labels: labels ?? [] });
  }
  return readings;
}

/** A type whose name has a user's own words is dropped. In a definition they are left out. */
async function inCommonWords(
  types: readonly Wording[],
  evidence: readonly StoredTrace[],
  { commonText }: Workshop,
): Promise<Wording[]> {
  if (types.length === 0) return [];
  const copiedIn = copiedFrom(evidence, await commonText(evidence));
  return types
    .filter(({ name }) => copiedIn(name).length === 0)
    .map(({ name, definition }) => ({ name, definition: leftOut(definition, copiedIn(definition)) }));
}

/** A proposed type enters the taxonomy only if some action was given it. */
export async function record(readings: readonly Reading[], { store }: Workshop): Promise<void> {
  const proposals = readings.flatMap(({ labels }) =>
    labels.flatMap(({ type }) => (type && !type.id ? type : [])),
  );
  const types = await proposeTypes(store, proposals);
  const faultOf = ({ type, ...rest }: Label): Fault => ({
    ...rest,
    type: type && (type.id ?? types[proposals.indexOf(type)]?.id),
  });
  await store.taxonomy.saveDiagnoses(
    readings.map(({ labels, ...rest }) => ({ ...rest, faults: labels.map(faultOf) })),
  );
}
