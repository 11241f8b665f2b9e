import type { Evidence } from '../core/lesson.js';
import { callText } from '../core/message.js';
import type { Store } from '../core/store.js';
import { clipped } from '../core/text.js';
import { requestOf } from '../learn/examine/run.js';
import { accounts, type CreditedFault } from '../learn/taxonomy/accounts.js';
import { readTaxonomy } from '../learn/taxonomy/taxonomy.js';

/** A step of a run, with enough around it to be read alone. */
export interface Sighting
  extends Evidence,
    Partial<Pick<CreditedFault, 'reason' | 'author' | 'carriedFrom' | 'foundBy' | 'quotes'>> {
  task?: string;
  trial?: number;
  request: string;
  /** What was said and called at the step. */
  said: string;
  calls: string[];
}

/** In the order given, less the runs that are gone. Of a step's faults, one of `type` is preferred. */
export async function sightingsOf(
  store: Store,
  cited: readonly Evidence[],
  type?: string,
): Promise<Sighting[]> {
  const ids = cited.map(({ trajectory }) => trajectory);
  const faults = new Map<string, readonly CreditedFault[]>();
  for await (const account of accounts(store, await readTaxonomy(store), { ids }))
    faults.set(account.head.id, account.faults);

  const found = new Map<Evidence, Sighting>();
  for await (const { id, source, trajectory } of store.traces.read({ ids })) {
    for (const evidence of cited.filter((one) => one.trajectory === id)) {
      const steps = trajectory.steps.filter(({ index }) => index === evidence.step);
      const there = faults.get(id)?.filter(({ step }) => step === evidence.step) ?? [];
      const { reason, author, carriedFrom, foundBy, quotes } =
        there.find((fault) => fault.type === type) ?? there[0] ?? {};
      found.set(evidence, {
        ...evidence,
        task: trajectory.task.id,
        trial: source.trial,
        reason,
        author,
        carriedFrom,
        foundBy,
        quotes: quotes?.map((quote) => ({ ...quote, text: clipped(quote.text, 320) })),
        request: clipped(requestOf(trajectory), 240),
        said: clipped(steps.map(({ text }) => text).join(' '), 320),
        calls: steps
          .flatMap(({ calls = [] }) => calls.map((call) => clipped(callText(call), 320)))
          .slice(0, 4),
      });
    }
  }
  return cited.flatMap((evidence) => found.get(evidence) ?? []);
}
