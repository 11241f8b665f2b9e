import type { Quote } from '../../core/taxonomy.js';
import { clipped } from '../../core/text.js';
import type { Verdict } from '../../core/trial.js';
import type { CreditedFault } from '../../learn/taxonomy/accounts.js';

/** Enough of a trajectory's id for `show` to find it. */
export const shortId = (id: string): string => id.slice(0, 8);

interface Named {
  trajectory: string;
  sourceId?: string | null;
  task?: string | null;
  trial?: number | null;
}

/** By the user's own names for it, where it has any. */
export function runName({ trajectory, sourceId, task, trial }: Named): string {
  if (task != null && (trial != null || sourceId == null))
    return `Task ${clipped(task, 40)}${trial == null ? '' : ` attempt ${trial}`}`;
  return `Run ${sourceId == null ? shortId(trajectory) : clipped(sourceId, 60)}`;
}

export const quoteLines = (quotes: readonly Quote[] = []): string[] =>
  quotes.map(
    ({ step, text }) => `> ${step === undefined ? 'Context' : `Step ${step}`}: ${clipped(text, 240)}`,
  );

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
