import type { Breaker } from '../../platform/jobs/breaker.js';
import { seedTaxonomy } from '../taxonomy/index.js';
import { carry } from './carrying.js';
import { choose, unjudged } from './choosing.js';
import type { StudyUnits } from './operation.js';
import { judgeRun, readTask, record } from './reading.js';
import { agendaOf, conclude, keep, teach } from './teaching.js';
import type { Workshop } from './workshop.js';

export type Progress = { label: string; done: number; total: number };

/** `left` is told of each piece of work that is left for the next job. */
export function studyUnits(
  workshop: Workshop,
  breaker: Breaker,
  progress: Progress,
  left: (reason: string) => void,
): StudyUnits {
  const begin = (label: string, total: number): void => {
    Object.assign(progress, { label, done: 0, total });
    if (total > 0) workshop.scope.emit({ type: 'progress', ...progress });
  };

  async function guarded<T>(work: () => Promise<T>, steps = 1): Promise<T | null> {
    const outcome = await breaker.attempt(async () => ({ value: await work() }));
    workshop.scope.signal.throwIfAborted();
    if ('error' in outcome) {
      left(outcome.error);
      return null;
    }
    progress.done += steps;
    if (steps > 0) workshop.scope.emit({ type: 'progress', ...progress });
    return outcome.value;
  }

  return {
    async unjudged() {
      const ids = await guarded(() => unjudged(workshop), 0);
      begin('Judging', ids?.length ?? 0);
      return ids;
    },
    judge: (id) => guarded(() => judgeRun(id, workshop).then(() => true as const)),
    async choose() {
      await seedTaxonomy(workshop.store);
      const chosen = await guarded(() => choose(workshop), 0);
      begin('Reading failures', chosen?.tasks.flat().length ?? 0);
      return chosen;
    },
    read: (task) => guarded(() => readTask(task, workshop), task.length),
    record: (readings) => record(readings, workshop),
    carry: (pairs) => carry(pairs, workshop),
    async agenda() {
      const agenda = await agendaOf(workshop);
      begin('Writing lessons and reflections', agenda.topics.length + agenda.read.length);
      return agenda;
    },
    teach: (topic) => guarded(async () => ({ draft: await teach(topic, workshop) })),
    keep: (draft) => keep(draft, workshop),
    merge: (id) => guarded(() => conclude([id], workshop).then(() => true as const)),
    compose: (ids) => conclude(ids, workshop),
  };
}
