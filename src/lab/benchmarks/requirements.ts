import type { Verdict } from '../../core/trial.js';

/** What is wrong, in words that give no answer away. Anything falsy but null means met, and null not checked. */
export type Complaint = string | false | undefined | null;

/** A verdict that names each constraint. It passes when none is broken, unless the scorer has said otherwise. */
export function verdictFrom(complaints: Readonly<Record<string, Complaint>>, passed?: boolean): Verdict {
  const all = Object.entries(complaints);
  const broken = all.flatMap(([name, complaint]) => (complaint ? `Not met, ${name}. ${complaint}` : []));
  const unchecked = all.flatMap(([name, complaint]) => (complaint === null ? name : []));
  const verdict: Verdict = {
    passed: passed ?? broken.length === 0,
    judge: 'oracle',
    constraints: Object.fromEntries(
      all.flatMap(([name, complaint]) => (complaint === null ? [] : [[name, !complaint]])),
    ),
    ...(unchecked.length > 0 && { unchecked }),
  };
  if (verdict.passed) return verdict;
  return {
    ...verdict,
    feedback: broken.join('\n') || 'No constraint is broken, but the key has another answer.',
  };
}

export const notChecked = (names: readonly string[]): Record<string, null> =>
  Object.fromEntries(names.map((name) => [name, null]));

/** The first complaint about any of the items. */
export function firstOf<Item>(
  items: readonly Item[],
  complain: (item: Item, at: number) => Complaint,
): string | undefined {
  return items.map(complain).find(Boolean) || undefined;
}
