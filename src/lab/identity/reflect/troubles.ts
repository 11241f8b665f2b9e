import { inUse } from '../../../core/lesson.js';
import type { Store, TraceHead } from '../../../core/store.js';
import { prevailingFaults } from '../../../core/taxonomy.js';
import { readTaxonomy } from '../../../learn/taxonomy/index.js';
import type { Trouble } from '../propose.js';

/** The ids of the failures among the latest runs, oldest first. */
export async function recentFailures(store: Store, runs: number): Promise<string[]> {
  const heads: TraceHead[] = [];
  for await (const head of store.traces.heads()) heads.push(head);
  const recent = heads.sort((a, b) => a.at.localeCompare(b.at)).slice(-runs);
  return recent.flatMap(({ id, verdict }) => (verdict?.passed === false ? id : []));
}

/** One mistake alone may be chance. */
const fewestRuns = 2;

/** The types that recur among these failures and are the agent's fault, the commonest first. With `lessonsFirst`, one that has no lesson takes only a place that is left. */
export async function troublesIn(
  store: Store,
  failures: readonly string[],
  most: number,
  lessonsFirst: boolean,
): Promise<Trouble[]> {
  const [taxonomy, lessons] = await Promise.all([readTaxonomy(store), store.lessons.list(inUse)]);
  const faults = new Map<Trouble['type'], { trajectory: string; step: number; reason: string }[]>();
  for (const trajectory of failures) {
    const [fault] = prevailingFaults(await store.taxonomy.diagnoses([trajectory]));
    const type = taxonomy.type(fault?.type);
    if (fault && type && !type.blame)
      faults.set(type, [...(faults.get(type) ?? []), { ...fault, trajectory }]);
  }

  const troubles: Trouble[] = [];
  const lessonOf = (type: Trouble['type']) => lessons.find((one) => taxonomy.type(one.type) === type);
  const waits = (type: Trouble['type']): number => Number(lessonsFirst && !lessonOf(type));
  const recurring = [...faults]
    .filter(([, all]) => all.length >= fewestRuns)
    .sort(([one, a], [other, b]) => waits(one) - waits(other) || b.length - a.length);
  for (const [type, all] of recurring.slice(0, most)) {
    const { trajectory: id, step, reason } = all.at(-1) as (typeof all)[number];
    const evidence = all.map(({ trajectory, step }) => ({ trajectory, step }));
    for await (const { trajectory } of store.traces.read({ ids: [id] }))
      troubles.push({ type, evidence, lesson: lessonOf(type), example: { trajectory, step, reason } });
  }
  return troubles;
}
