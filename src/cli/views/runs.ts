import { clipped } from '../../core/text.js';
import type { Verdict } from '../../core/trial.js';
import type { CreditedFault } from '../../learn/taxonomy/accounts.js';

/** Enough of a trajectory's id for `show` to find it. */
export const shortId = (id: string): string => id.slice(0, 8);

export function runName({
  trajectory,
  task,
  trial,
}: {
  trajectory: string;
  task?: string | null;
  trial?: number | null;
}): string {
  if (task == null) return `Run ${shortId(trajectory)}`;
  return `Task ${clipped(task, 40)}${trial == null ? '' : ` trial ${trial}`}`;
}

/** It holds only our own ids, so no trace can put words into a command that a person will paste. */
export function showCommand({
  trajectory,
  beside,
}: {
  trajectory: string;
  beside?: { trajectory: string };
}): string {
  return `unrepeat show ${shortId(trajectory)}${beside ? ` --beside ${shortId(beside.trajectory)}` : ''}`;
}

export function verdictText(verdict: Pick<Verdict, 'passed' | 'judge' | 'by'> | undefined): string {
  if (verdict?.passed == null) return 'no verdict';
  const outcome = verdict.passed ? 'passed' : 'failed';
  const isOpinion = verdict.judge === 'model' || verdict.judge === 'person';
  return isOpinion
    ? `${outcome}, says a ${verdict.judge}${verdict.by ? ` (${clipped(verdict.by, 40)})` : ''}`
    : outcome;
}

export function creditOf({
  author,
  model,
  carriedFrom,
}: Partial<Pick<CreditedFault, 'author' | 'model' | 'carriedFrom'>>): string {
  if (carriedFrom) return `by a model, carried over from run ${shortId(carriedFrom)}`;
  return author === 'code' ? 'by code' : `by a ${author}${model ? `, ${model}` : ''}`;
}
