import type { Emit } from '../../core/events.js';
import type { Executor } from '../../core/executor.js';
import { type Breaker, breaker } from '../../platform/jobs/breaker.js';
import { inProcess } from '../../platform/jobs/in-process.js';
import { commonTextIn } from '../common-text/index.js';
import type { StudyUnits } from './operation.js';
import { type Progress, studyUnits } from './units.js';
import type { Workshop } from './workshop.js';

export interface Trouble {
  /** Replies that could not be used. They are not asked for again. */
  dropped: { item: string; reason: string }[];
  /** Pieces of work that are left for the next job, and why. */
  errors: number;
  stopped?: string;
}

export type Phases<Result> = (executor: Executor<StudyUnits>) => Promise<Result>;

/** A unit's result with its trouble, which has to travel with it from whichever process met it. */
interface Noted extends Pick<Trouble, 'dropped'> {
  value: unknown;
  left: string[];
}

export type NotedUnits = Record<keyof StudyUnits, (input: unknown) => Promise<Noted>>;

export function notedUnits(workshop: Workshop, guard: Breaker): NotedUnits {
  const { scope } = workshop;
  const progress: Progress = { label: '', done: 0, total: 0 };

  function unitsFor({ dropped, left }: Omit<Noted, 'value'>): StudyUnits {
    const emit: Emit = (event) => {
      if (event.type === 'item_dropped') dropped.push({ item: event.item, reason: event.reason });
      scope.emit(event);
    };
    return studyUnits({ ...workshop, scope: { ...scope, emit } }, guard, progress, (why) => left.push(why));
  }

  const noted = (name: keyof StudyUnits) => async (input: unknown) => {
    const trouble = { dropped: [], left: [] };
    return { value: await unitsFor(trouble)[name](input as never), ...trouble };
  };
  const names = Object.keys(unitsFor({ dropped: [], left: [] })) as (keyof StudyUnits)[];
  return Object.fromEntries(names.map((name) => [name, noted(name)])) as Record<
    string,
    unknown
  > as NotedUnits;
}

export async function withTrouble<Result>(
  phases: Phases<Result>,
  executor: Executor<NotedUnits>,
): Promise<Result & Trouble> {
  const troubled: Noted[] = [];
  const result = await phases({
    async map(unit, inputs) {
      const all = await executor.map(unit as keyof StudyUnits, inputs);
      for (const one of all) if (one.dropped.length + one.left.length > 0) troubled.push(one);
      return all.map(({ value }) => value as never);
    },
  });
  const left = troubled.flatMap((one) => one.left);
  return {
    ...result,
    dropped: troubled.flatMap((one) => one.dropped),
    errors: left.length,
    stopped: left[0],
  };
}

/** Runs the phases in this process. A budget or an outage ends them early, with what they have done kept. */
export async function study<Result>(
  phases: Phases<Result>,
  given: Omit<Workshop, 'commonText'>,
): Promise<Result & Trouble> {
  const workshop = { ...given, commonText: commonTextIn(given.store) };
  const guard = breaker(workshop.scope.signal);
  const result = await withTrouble(phases, inProcess(notedUnits(workshop, guard), workshop.concurrency ?? 4));
  return { ...result, stopped: guard.stopped ?? result.stopped };
}
