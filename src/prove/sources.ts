import { withoutAdvice } from '../core/advice.js';
import { fingerprint } from '../core/json.js';
import { conductOf, type Lesson } from '../core/lesson.js';
import type { Store, TraceFilter } from '../core/store.js';
import type { Task, Trace } from '../core/trial.js';
import { inputKey } from '../lab/measures/split.js';
import { requestOf } from '../learn/examine/run.js';
import { redacted } from '../platform/redaction/redact.js';

/** Two tasks are the same if they share a mark: their words, whatever the case and spacing, or their id in one set. */
export function marksOf({ id, input }: Task, collection?: string): string[] {
  const words = inputKey({ input: redacted(withoutAdvice(input)) }).slice(0, 12);
  return id === undefined ? [words] : [words, fingerprint([collection, id], 12)];
}

/** A conversation with no task of its own is known by all that its user said, since many open with the same words. */
export const marksOfTrace = ({ trajectory, source }: Trace): string[] =>
  marksOf(
    trajectory.task.id === undefined ? { input: requestOf(trajectory) } : trajectory.task,
    source.collection,
  );

/**
 * The marks of the tasks that lessons came from. After a rewrite that is every task of the failed proof:
 * leaving out only those that it broke would keep the ones that it is known to do well on.
 */
export async function sourcesOf(
  store: Pick<Store, 'lessons' | 'traces' | 'proofs'>,
  lessons: readonly Lesson[],
): Promise<Set<string>> {
  const marks = new Set<string>();
  async function add(filter: TraceFilter): Promise<void> {
    for await (const trace of store.traces.read(filter))
      for (const mark of marksOfTrace(trace)) marks.add(mark);
  }
  for (const lesson of lessons) {
    // Evidence that `learn` found after the words were written played no part in them.
    const written = (await store.lessons.versions(lesson.id)).find(
      (one) => conductOf(one) === conductOf(lesson),
    );
    const { evidence, sources = [], rewrittenFrom = [], prunedTasks = [] } = written ?? lesson;
    for (const mark of prunedTasks) marks.add(mark);
    await add({ ids: evidence.map(({ trajectory }) => trajectory) });
    for (const taskKey of sources) await add({ taskKey });
    for (const proof of rewrittenFrom.length > 0 ? await store.proofs.list() : []) {
      if (proof.way !== 'live' && rewrittenFrom.includes(proof.id))
        for (const mark of proof.tried) marks.add(mark);
    }
  }
  return marks;
}
