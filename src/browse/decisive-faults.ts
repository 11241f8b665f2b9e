import { unique } from '../core/lists.js';
import type { Store } from '../core/store.js';
import type { Diagnosis, Party, Quote } from '../core/taxonomy.js';
import { isSubAgent, type Judge } from '../core/trial.js';
import { type Account, accounts } from '../learn/taxonomy/accounts.js';
import { readTaxonomy, type Taxonomy } from '../learn/taxonomy/taxonomy.js';

/** A run that did not pass, with its decisive fault. Whatever is unknown is null. */
export interface DecisiveFault {
  trajectory: string;
  /** The source's own id for the run. */
  sourceId: string | null;
  /** Set for a sub-agent, which is no run of its own. */
  isSubAgent?: true;
  file: string | null;
  task: string | null;
  trial: number | null;
  passed: false | null;
  judge: Judge | null;
  step: number | null;
  speaker: string | null;
  type: string | null;
  typeName: string | null;
  reason: string | null;
  /** For a model's cause: whose fault it is, and the words of the run that show it. */
  atFault: Party | null;
  quotes: readonly Quote[];
  author: Diagnosis['author'] | null;
  carriedFrom: string | null;
}

/**
 * Reads what code, a model and people have stored; it diagnoses nothing itself. With `ids`, only those runs
 * and in that order, else every run by file, task and trial.
 */
export async function decisiveFaults(store: Store, ids?: readonly string[]): Promise<DecisiveFault[]> {
  const taxonomy = await readTaxonomy(store);
  const wanted = ids && unique(ids);
  const found = new Map<string, DecisiveFault>();
  for await (const account of accounts(store, taxonomy, { ids: wanted }))
    if (account.outcome !== 'passed') found.set(account.head.id, decisiveOf(account, taxonomy));
  if (wanted) return wanted.flatMap((id) => found.get(id) ?? []);
  const { compare } = new Intl.Collator('en', { numeric: true });
  return [...found.values()].sort(
    (a, b) =>
      compare(a.file ?? '', b.file ?? '') ||
      compare(a.task ?? '', b.task ?? '') ||
      (a.trial ?? 0) - (b.trial ?? 0),
  );
}

function decisiveOf({ head, outcome, faults: [fault] }: Account, taxonomy: Taxonomy): DecisiveFault {
  return {
    trajectory: head.id,
    sourceId: head.source.id ?? null,
    ...(isSubAgent(head) && { isSubAgent: true }),
    file: head.source.file ?? null,
    task: head.task ?? null,
    trial: head.source.trial ?? null,
    passed: outcome === 'failed' ? false : null,
    judge: head.verdict?.judge ?? null,
    step: fault?.step ?? null,
    speaker: fault?.speaker ?? null,
    type: fault?.type ?? null,
    typeName: taxonomy.type(fault?.type)?.name ?? null,
    reason: fault?.reason ?? null,
    atFault: fault?.atFault ?? null,
    quotes: fault?.quotes ?? [],
    author: fault?.author ?? null,
    carriedFrom: fault?.carriedFrom ?? null,
  };
}
