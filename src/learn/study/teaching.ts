import type { LessonDraft } from '../../core/lesson.js';
import { inUse } from '../../core/lesson.js';
import { unique, uniqueBy } from '../../core/lists.js';
import { within } from '../../core/scope.js';
import { type Diagnosis, prevailingFaults } from '../../core/taxonomy.js';
import { orDropped } from '../../platform/models/ask.js';
import { copiedFrom } from '../common-text/copied.js';
import { macro } from '../model/macro.js';
import { finalReflection, isWorkedOut, levelsOf, merge } from '../model/merge.js';
import { screened } from '../model/screen.js';
import { readTaxonomy } from '../taxonomy/index.js';
import { tracesOf } from '../traces-of.js';
import { type Kept, keepLesson, lessonIdFor } from '../write/keep-lessons.js';
import { by, diagnosesOf, type Workshop } from './workshop.js';

export interface Topic {
  type: string;
  cases: { trajectory: string; step: number; reason?: string }[];
}

export interface Agenda {
  topics: Topic[];
  /** The runs that have no final reflection yet: those that the model read, and the rest. */
  read: string[];
  carried: string[];
}

const mostCases = 4;
const candidatesForCases = 24;

/** A type is taught when a newly read run has it, unless code has worked it out or it was a side fault of one run. */
export async function agendaOf(workshop: Workshop): Promise<Agenda> {
  const { store } = workshop;
  const [diagnoses, taxonomy, lessons] = await Promise.all([
    diagnosesOf(store),
    readTaxonomy(store),
    store.lessons.list(inUse),
  ]);
  const solved = new Set(lessons.filter(isWorkedOut).map(({ type }) => taxonomy.type(type)?.id));
  const runs = [...diagnoses.values()].flatMap((said) => {
    const model = by('model', said);
    const faults = uniqueBy(taxonomy.resolve(prevailingFaults(said)), ({ type }) => type);
    return model?.basis
      ? { model, faults, isSolved: faults[0]?.type !== undefined && solved.has(faults[0].type) }
      : [];
  });
  const open = runs.filter(({ model }) => model.merged === undefined);
  const fresh = open.filter(({ model }) => !model.carriedFrom);

  const topics = taxonomy.current.flatMap(({ id, blame }): Topic[] => {
    const has = ({ faults }: (typeof runs)[number]): boolean => faults.some(({ type }) => type === id);
    if (blame || solved.has(id) || !fresh.some((run) => has(run) && !run.isSolved)) return [];
    const read = runs.filter((run) => has(run) && !run.isSolved && !run.model.carriedFrom);
    if (read.length === 1 && read[0]?.faults[0]?.type !== id) return [];
    const cases = read
      .sort((a, b) => Number(b.faults[0]?.type === id) - Number(a.faults[0]?.type === id))
      .slice(0, candidatesForCases)
      .map(({ model, faults }) => {
        const step = faults.find(({ type }) => type === id)?.step ?? 0;
        return {
          trajectory: model.trajectory,
          step,
          reason: model.faults.find((one) => one.step === step)?.reason,
        };
      });
    return [{ type: id, cases }];
  });
  const idsOf = (some: typeof runs): string[] => some.map(({ model }) => model.trajectory);
  return { topics, read: idsOf(fresh), carried: idsOf(open.filter(({ model }) => model.carriedFrom)) };
}

export async function teach(topic: Topic, workshop: Workshop): Promise<LessonDraft | undefined> {
  const { store, models } = workshop;
  const type = (await readTaxonomy(store)).type(topic.type);
  const traces = await tracesOf(
    store,
    topic.cases.map(({ trajectory }) => trajectory),
  );
  const all = topic.cases.flatMap((fault) =>
    traces
      .filter(({ id, verdict }) => id === fault.trajectory && verdict?.passed === false)
      .map((trace) => ({ trace, fault })),
  );
  const cases = uniqueBy(all, ({ trace }) => trace.taskKey).slice(0, mostCases);
  if (!type || cases.length === 0) return undefined;
  const known = (await store.lessons.list(inUse)).find(({ id }) => id === lessonIdFor(type.id));
  const scope = within(workshop.scope, 'macro', type.id);
  const write = (avoid?: string[]): Promise<LessonDraft | undefined> =>
    orDropped(`the lesson for "${type.name}"`, scope, () =>
      macro(models('reflector'), { type, cases, known, avoid }, avoid ? within(scope, 'again') : scope),
    );
  const draft = await write();
  if (!draft) return undefined;
  const evidence = cases.map(({ trace }) => trace);
  const copied = copiedFrom(evidence, await workshop.commonText(evidence))(`${draft.when}\n${draft.rule}`);
  if (copied.length === 0) return draft;
  return (await write(unique(copied.map(({ text }) => text)))) ?? draft;
}

/** Gives the reason where the screen turns the lesson away. */
export async function keep(draft: LessonDraft, workshop: Workshop): Promise<Kept | string> {
  const { store } = workshop;
  const type = draft.type ?? '';
  const evidence = await tracesOf(
    store,
    draft.evidence.map(({ trajectory }) => trajectory),
  );
  const lessons = (await store.lessons.list()).filter(
    ({ id, evidence, author }) =>
      id !== lessonIdFor(type, 'model') && (evidence.length > 0 || author === 'person'),
  );
  const lesson = screened(draft, { evidence, lessons, common: await workshop.commonText(evidence) });
  return typeof lesson === 'string' ? lesson : keepLesson(store.lessons, { ...lesson, type });
}

/** Gives each run its final reflection. The model writes it for runs that it read. */
export async function conclude(ids: readonly string[], workshop: Workshop): Promise<void> {
  const { store, models } = workshop;
  const [traces, diagnoses, taxonomy, lessons] = await Promise.all([
    tracesOf(store, ids),
    diagnosesOf(store, ids),
    readTaxonomy(store),
    store.lessons.list(inUse),
  ]);
  const concluded: Diagnosis[] = [];
  for (const { id, trajectory, reference } of traces) {
    const said = diagnoses.get(id) ?? [];
    const model = by('model', said);
    if (!model) continue;
    const scope = within(workshop.scope, 'merge', id);
    const faults = taxonomy.resolve(prevailingFaults(said), trajectory);
    const levels = levelsOf({ faults, micro: model.micro }, taxonomy, lessons);
    const written = model.carriedFrom
      ? undefined
      : await orDropped(`the merged reflection of ${id}`, scope, () =>
          merge(models('reflector'), { ...levels, faults: model.faults }, scope),
        );
    concluded.push({ ...model, merged: finalReflection(written, levels, reference) });
  }
  await store.taxonomy.saveDiagnoses(concluded);
}
