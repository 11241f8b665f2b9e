import type { LessonStatus } from '../core/lesson.js';
import type { PairedProof } from '../core/proof.js';
import { readTaxonomy } from '../learn/taxonomy/index.js';
import { level } from '../platform/statistics/betting.js';
import { fisher } from '../platform/statistics/fisher.js';
import { timeline } from './live/timeline.js';
import type { ShownProof } from './proofs.js';
import type { ProofContext } from './tasks/on-tasks.js';

/** What a lesson's new proof says, and its status before. */
interface Retest {
  lessons: readonly { id: string; type?: string; was: LessonStatus }[];
  proof?: Extract<ShownProof, { pairs: number }>;
}

/** A failure type that was fixed, and is not any more. */
export interface Relapse {
  type: string;
  name: string;
  reason: string;
}

/** Types that have returned in the agent's own runs, and those that a proven lesson no longer keeps down. */
export async function relapses(results: readonly Retest[], { store }: ProofContext): Promise<Relapse[]> {
  const [{ types }, taxonomy, earlier] = await Promise.all([
    timeline(store),
    readTaxonomy(store),
    store.proofs.list(),
  ]);
  const inRuns = types.flatMap(({ id, name, back }) => {
    if (!back) return [];
    const { since, quiet, now } = back;
    const reason = `It is in ${now.hits} of ${now.total} tasks since ${since.slice(0, 10)}, and was down to ${quiet.hits} of ${quiet.total}.`;
    return { type: id, name, reason };
  });
  const retested = results.filter(({ lessons }) => lessons.length === 1 && lessons[0]?.was === 'proven');
  const inProofs = retested.flatMap(({ lessons: [lesson], proof }) => {
    const then = earlier.findLast(
      ({ id, way, decision, lessons }) =>
        id !== proof?.id &&
        way === proof?.way &&
        decision === 'helps' &&
        lessons.length === 1 &&
        lessons[0]?.id === lesson?.id,
    ) as PairedProof | undefined;
    if (!lesson?.type || !proof?.mistakes || !then?.mistakes) return [];
    const now = { hits: proof.mistakes.with, total: proof.pairs };
    const before = { hits: then.mistakes.with, total: then.pairs };
    if (now.hits * before.total <= before.hits * now.total || fisher(now, before) * retested.length > level)
      return [];
    const { id, name } = taxonomy.type(lesson.type) ?? { id: lesson.type, name: lesson.type };
    const reason = `With lesson ${lesson.id} it is in ${now.hits} of ${now.total} runs, and was in ${before.hits} of ${before.total} when that was proven.`;
    return { type: id, name, reason };
  });
  return [...inProofs, ...inRuns.filter(({ type }) => !inProofs.some((one) => one.type === type))];
}
