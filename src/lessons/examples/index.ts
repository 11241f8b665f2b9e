import type { Examples } from '../../core/roles.js';
import type { Store, StoredTrace } from '../../core/store.js';
import { estimateTokens } from '../../platform/models/fit.js';
import { impersonal, type Personal } from '../../platform/redaction/personal.js';
import { type Example, exampleOf, exampleText, requestOf } from './example.js';
import { ExamplePool } from './pool.js';

export interface ExampleOptions {
  count: number;
  /** A hard cap on the whole text. An example that does not fit is left out, and never cut. */
  maxTokens: number;
  /** Taken out of each example, whenever its run was stored. */
  redact?: readonly Personal[];
  /** A run of the very same request is left out, as in a measurement, where it would be the answer. */
  othersOnly?: boolean;
  /** No failed run is shown with its reference. */
  passesOnly?: boolean;
  /** The longest wait for the runs that are new in the store. The default is to wait for them all. */
  patienceMs?: number;
}

/** Stands for a lesson's id where the holdout records that examples were shown or withheld. */
export const examplesId = 'examples';

/** What each example adds to the default cap on advice. */
export const tokensPerExample = 200;

const heading = "Similar tasks, and how they were done right. Their details differ from this one's.";
const pools = new WeakMap<Store['traces'], ExamplePool>();

/** Like tasks that passed or were put right, if there are any. */
export async function recallExamples(
  store: Pick<Store, 'traces'>,
  input: string,
  { count, maxTokens, redact = [], othersOnly, passesOnly, patienceMs }: ExampleOptions,
): Promise<Examples | undefined> {
  if (count === 0) return undefined;
  const pool = pools.get(store.traces) ?? new ExamplePool(store);
  pools.set(store.traces, pool);
  await pool.refresh(patienceMs);
  // Some will be too long, or of a request that is shown already.
  const ids = pool.find(input, 4 * count, passesOnly);
  if (ids.length === 0) return undefined;

  const runs: StoredTrace[] = [];
  for await (const run of store.traces.read({ ids })) runs.push(run);
  const requests = new Set(othersOnly ? [input.trim()] : []);
  const shown: Example[] = [];
  for (const run of runs.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))) {
    const example =
      shown.length < count && !requests.has(requestOf(run)) && impersonal(exampleOf(run), redact);
    if (!example || estimateTokens(textOf([example, ...shown])) > maxTokens) continue;
    requests.add(requestOf(run));
    shown.unshift(example); // The most alike stands nearest to the request.
  }
  return shown.length > 0 ? { text: textOf(shown), conversations: shown } : undefined;
}

const textOf = (examples: readonly Example[]): string => [heading, ...examples.map(exampleText)].join('\n\n');
