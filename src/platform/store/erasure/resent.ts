import type { Trace } from '../../../core/trial.js';
import type { Sql } from '../database.js';
import { erasedAmong, hasErasures, marksOf } from './marks.js';

/** `named`: it repeats what was pruned under its id. `alike`: it repeats a passage that was pruned under any. */
export type Likeness = 'named' | 'alike' | undefined;

/** For each trace, as it would be stored, how it resembles one that was pruned. */
export async function likenessToErased(
  sql: Sql,
  agent: string,
  traces: readonly Trace[],
): Promise<Likeness[]> {
  if (!(await hasErasures(sql, agent))) return [];
  const all = traces.map((trace) => {
    const { named, passages, first } = marksOf(agent, trace);
    return { named, alike: first ? [first, ...passages] : passages };
  });
  const erased = await erasedAmong(sql, agent, () => all.flatMap(({ named, alike }) => [...named, ...alike]));
  return all.map((marks) =>
    (['named', 'alike'] as const).find((kind) => marks[kind].some((mark) => erased.has(mark))),
  );
}
