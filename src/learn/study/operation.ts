import type { Executor } from '../../core/executor.js';
import type { LessonDraft } from '../../core/lesson.js';
import type { Kept } from '../write/keep-lessons.js';
import type { Chosen } from './choosing.js';
import type { Reading } from './reading.js';
import type { Agenda, Topic } from './teaching.js';

/** A unit that calls a model gives null where a budget, an outage or a stop kept it from its work. */
export type StudyUnits = {
  unjudged(input: null): Promise<string[] | null>;
  judge(id: string): Promise<true | null>;
  choose(input: null): Promise<Chosen | null>;
  read(task: string[]): Promise<Reading[] | null>;
  record(readings: Reading[]): Promise<void>;
  carry(pairs: Chosen['carry']): Promise<void>;
  agenda(input: null): Promise<Agenda>;
  teach(topic: Topic): Promise<{ draft?: LessonDraft } | null>;
  keep(draft: LessonDraft): Promise<Kept | string>;
  merge(id: string): Promise<true | null>;
  compose(ids: string[]): Promise<void>;
};

export interface Diagnosed {
  /** Runs that the model gave a verdict, and failures that it read. */
  judged: number;
  read: number;
}

export interface Studied extends Diagnosed {
  kept: Kept[];
  /** Lessons that were turned away, and why. */
  screened: { type: string; reason: string }[];
}

const batchSize = 200;

/** Judge, then the micro and meso levels. */
export async function diagnosingByModel(executor: Executor<StudyUnits>): Promise<Diagnosed> {
  const [unjudged] = await executor.map('unjudged', [null]);
  const verdicts = await executor.map('judge', unjudged ?? []);
  const [chosen] = await executor.map('choose', [null]);
  let read = 0;
  // A round sees the types of the rounds before it. Most are found early, so later rounds can be wider.
  for (const round of pieces(chosen?.tasks ?? [], (number) => Math.min(4 * 2 ** number, 64))) {
    const readings = (await executor.map('read', round)).flatMap((task) => task ?? []);
    await executor.map('record', [readings]);
    read += readings.length;
  }
  await executor.map(
    'carry',
    pieces(chosen?.carry ?? [], () => batchSize),
  );
  return { judged: verdicts.filter(Boolean).length, read };
}

/** The same, then the macro level and the merge. */
export async function studying(executor: Executor<StudyUnits>): Promise<Studied> {
  const studied: Studied = { ...(await diagnosingByModel(executor)), kept: [], screened: [] };
  const [agenda] = await executor.map('agenda', [null]);
  const taught = await executor.map('teach', agenda?.topics ?? []);
  // One at a time, since each is screened against those before it.
  for (const draft of taught.flatMap((one) => one?.draft ?? [])) {
    const [outcome = ''] = await executor.map('keep', [draft]);
    if (typeof outcome === 'string') studied.screened.push({ type: draft.type ?? '', reason: outcome });
    else studied.kept.push(outcome);
  }
  // A run with no final reflection is what brings its types back to the next job's agenda.
  if (!agenda || taught.includes(null)) return studied;
  await executor.map('merge', agenda.read);
  await executor.map(
    'compose',
    pieces(agenda.carried, () => batchSize),
  );
  return studied;
}

function pieces<T>(items: readonly T[], sizeOf: (number: number) => number): T[][] {
  const all: T[][] = [];
  for (let from = 0; from < items.length; from += all.at(-1)?.length ?? 1)
    all.push(items.slice(from, from + sizeOf(all.length)));
  return all;
}
