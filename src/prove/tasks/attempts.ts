import type { Journal } from '../../core/job.js';
import { once } from '../../core/once.js';
import type { Scope } from '../../core/scope.js';
import type { Breaker } from '../../platform/jobs/breaker.js';
import { journalKey } from '../../platform/models/journalled.js';
import type { Attempt, CaseRunner, Treatment } from '../case-runner.js';
import type { CaseInArm } from '../operation.js';

/** A case runner's attempts, each made once for a job. */
export interface Attempts {
  /** One that the journal holds is given even after a stop, so a stopped job reports all that it has. */
  make(place: CaseInArm, treatment: Treatment): Promise<Attempt | { error: string; stopped: boolean }>;
  /** One that was made. */
  read(place: CaseInArm): Promise<Attempt>;
}

export function attemptsOn(runner: CaseRunner, journal: Journal, breaker: Breaker, scope: Scope): Attempts {
  const keyOf = (place: CaseInArm): string => journalKey('tried', place.arm, place.case);
  let done = 0;
  return {
    async make(place, treatment) {
      const key = keyOf(place);
      const work = () => once(journal, key, () => runner.attempt(place.case, place.arm, treatment, scope));
      const result = await ((await journal.read(key))?.done ? work() : breaker.attempt(work));
      if ('error' in result) return { ...result, stopped: breaker.stopped !== undefined };
      done++;
      scope.emit({ type: 'progress', label: runner.way === 'replay' ? 'steps' : 'runs', done });
      return result;
    },
    read: async (place) => (await journal.read(keyOf(place)))?.value as Attempt,
  };
}
