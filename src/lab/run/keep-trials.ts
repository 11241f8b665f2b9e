import type { Lesson } from '../../core/lesson.js';
import type { Store } from '../../core/store.js';
import { conductOf, type Trial, type Verdict } from '../../core/trial.js';
import { redacted } from '../../platform/redaction/redact.js';
import type { Problem } from '../benchmarks/benchmark.js';

export interface Solved {
  collection: string;
  problem: Problem;
  trials: readonly Trial[];
  /** Of the last trial, where the problem has a grade apart from its check. */
  grade?: Verdict;
  /** The lessons that every trial was shown. */
  lessons: readonly Pick<Lesson, 'id' | 'version'>[];
  tags: readonly string[];
}

/** Stores a task's trials for `learn`, and returns their ids. Doing it twice changes nothing. */
export async function keepTrials(
  store: Store,
  { collection, problem, trials, grade, lessons, tags }: Solved,
): Promise<string[]> {
  const exposures = lessons.map(({ id, version }) => ({ lesson: id, version, shown: true, probability: 1 }));
  const ids: string[] = [];
  for (const [at, { trajectory, verdict, reflection, retried = trials[at - 1] }] of trials.entries()) {
    const retry = retried?.reflection && {
      of: conductOf(redacted(retried.trajectory)),
      reflection: retried.reflection,
    };
    const hiddenGrade = grade && at === trials.length - 1 ? { ...grade, hidden: true } : undefined;
    const [added] = await store.traces.add([
      {
        source: { format: 'unrepeat', collection, trial: at + 1, retry },
        trajectory: { ...trajectory, tags: [...(trajectory.tags ?? []), ...tags] },
        verdict: grade ? hiddenGrade : verdict,
        reference: problem.reference,
        hidden: problem.hidden?.(trajectory),
      },
    ]);
    if (!added) continue;
    if (grade) await store.traces.judge(added.id, 'check', verdict);
    if (reflection?.micro) {
      const diagnosis = {
        trajectory: added.id,
        author: 'model',
        faults: [],
        micro: reflection.text,
      } as const;
      await store.taxonomy.saveDiagnoses([diagnosis]);
    } else if (reflection) await store.reflections.add(trajectory.task, reflection);
    const guarded = trajectory.interventions?.flatMap((one) => one.exposures ?? []) ?? [];
    await store.lessons.expose(added.id, [...exposures, ...guarded]);
    ids.push(added.id);
  }
  return ids;
}
