import { uniqueBy } from '../../core/lists.js';
import type { Store, TraceHead } from '../../core/store.js';
import type { Diagnosis } from '../../core/taxonomy.js';
import { isSubAgent } from '../../core/trial.js';
import type { Sighting } from '../diagnose/tally.js';
import { noOutcomes, type Outcomes } from '../diagnose/weighing.js';
import { type Account, accounts, type CreditedFault } from './accounts.js';
import { Slices, type Slicing } from './slices.js';
import { readTaxonomy, type Taxonomy } from './taxonomy.js';
import { type Trends, trendsOf } from './trends.js';

/** Runs by who gave the label. `carried` are those of the model's that it gave to a like run, not to this one. */
export type Labels = Record<Diagnosis['author'] | 'carried', number>;

export interface Example extends Sighting, Pick<CreditedFault, 'author' | 'carriedFrom'> {
  /** The source's own id for the run. */
  sourceId?: string;
  quotes?: CreditedFault['quotes'];
}

/** A run counts once for a type, however many faults of it the run has. */
export interface TypeCount {
  /** Failed runs in which it is a fault, and those in which it is the decisive one. */
  count: number;
  decisive: number;
  /** Runs with no verdict in which it would be a fault. */
  suspected: number;
  /** Sub-agents in which it is, or would be, a fault. They are in no other count. Absent if there is none. */
  subAgents?: number;
  /** The tasks and the labels of the runs in `count` and `suspected`. */
  tasks: number;
  labels: Labels;
  /** Those in `count` that failed only in a model's opinion. */
  modelJudged: number;
  /** The most telling first, each from another task. */
  examples: Example[];
}

export interface Census {
  taxonomy: Taxonomy;
  outcomes: Outcomes;
  tasks: number;
  /** The runs whose verdict is an opinion. */
  verdictsBy: Record<'model' | 'person', Outcomes>;
  /** Failures that have a type, by the label of their decisive fault. */
  labels: Labels;
  /** A few of the failures that have none. */
  unexplained: string[];
  /** Failures that no model has read, and no person labelled. */
  unread: number;
  /** The first of the failures in which the agent seems right. */
  toSettle: Example[];
  types: ReadonlyMap<string, TypeCount>;
  trends?: Trends;
}

type Totals = Omit<Census, 'types' | 'trends'>;

const examplesKept = 3;
const mostToSettle = 100;
const noLabels: Labels = { code: 0, model: 0, person: 0, carried: 0 };

export function noRuns(): TypeCount {
  return {
    count: 0,
    decisive: 0,
    suspected: 0,
    tasks: 0,
    labels: { ...noLabels },
    modelJudged: 0,
    examples: [],
  };
}

/** Counts the stored diagnoses of every author through the taxonomy. Its memory follows the number of types. */
export async function census(
  store: Pick<Store, 'traces' | 'taxonomy'>,
  slicing: Slicing = {},
): Promise<Census> {
  const taxonomy = await readTaxonomy(store);
  const types = new TypeCounts();
  const found: Totals = {
    taxonomy,
    outcomes: { ...noOutcomes },
    tasks: 0,
    verdictsBy: { model: { ...noOutcomes }, person: { ...noOutcomes } },
    labels: { ...noLabels },
    unexplained: [],
    unread: 0,
    toSettle: [],
  };
  const slices = slicing.since || slicing.by ? new Slices(slicing) : undefined;
  let lastTask: string | undefined;
  for await (const account of accounts(store, taxonomy)) {
    const typed = account.faults.filter(({ type, isEvidence }) => !isEvidence && taxonomy.type(type));
    const faults = uniqueBy(typed, ({ type }) => type);
    if (isSubAgent(account.head)) {
      types.addSubAgent(account, faults);
      continue;
    }
    if (account.head.taskKey !== lastTask) found.tasks++;
    lastTask = account.head.taskKey;
    countRun(found, account, faults[0]);
    types.add(account, faults);
    slices?.add(
      account.head,
      faults.map(({ type }) => type as string),
    );
  }
  return { ...found, types: types.close(), trends: slices && trendsOf(slices.close(), slicing, taxonomy) };
}

function countRun(found: Totals, { head, outcome, isRead }: Account, decisive?: CreditedFault): void {
  const judge = head.verdict?.judge;
  found.outcomes[outcome]++;
  if (judge === 'model' || judge === 'person') found.verdictsBy[judge][outcome]++;
  if (outcome !== 'failed') return;
  if (!isRead) found.unread++;
  const seemsRight = decisive?.atFault === 'label' || decisive?.atFault === 'user';
  if (seemsRight && found.toSettle.length < mostToSettle)
    found.toSettle.push(exampleOf({ head, fault: decisive, rank: 0 }));
  if (decisive) countLabel(found.labels, decisive);
  else if (found.unexplained.length < examplesKept) found.unexplained.push(head.id);
}

function countLabel(labels: Labels, { author, carriedFrom }: CreditedFault): void {
  labels[author]++;
  if (carriedFrom) labels.carried++;
}

/** A run that could be an example. A lower rank is more telling. */
interface Witness {
  head: TraceHead;
  fault: CreditedFault;
  rank: number;
  pass?: TraceHead;
}

/** Counts runs by type. The trials of a task must come together. */
class TypeCounts {
  readonly #types = new Map<string, { sum: TypeCount; witnesses: Witness[] }>();
  /** A passed trial may come last, so a task's witnesses wait for its end. */
  #task: { key?: string; pass?: TraceHead; best: Map<string, Witness> } = { best: new Map() };

  add({ head, outcome }: Account, faults: readonly CreditedFault[]): void {
    if (head.taskKey !== this.#task.key) this.#nextTask(head.taskKey);
    if (outcome === 'passed') this.#task.pass ??= head;
    for (const [at, fault] of faults.entries()) {
      const type = fault.type as string;
      const { sum } = this.#of(type);
      const decisive = outcome === 'failed' && at === 0;
      sum[outcome === 'failed' ? 'count' : 'suspected']++;
      if (decisive) sum.decisive++;
      if (outcome === 'failed' && head.verdict?.judge === 'model') sum.modelJudged++;
      countLabel(sum.labels, fault);
      const rank = (fault.carriedFrom ? 4 : 0) + (decisive ? 0 : 2);
      if (rank < (this.#task.best.get(type)?.rank ?? Infinity))
        this.#task.best.set(type, { head, fault, rank });
    }
  }

  /** It is an example only where too few runs are. */
  addSubAgent({ head }: Account, faults: readonly CreditedFault[]): void {
    for (const fault of faults) {
      const { sum, witnesses } = this.#of(fault.type as string);
      sum.subAgents = (sum.subAgents ?? 0) + 1;
      if (witnesses.length < examplesKept) witnesses.push({ head, fault, rank: Number.MAX_SAFE_INTEGER });
    }
  }

  close(): Census['types'] {
    this.#nextTask();
    return new Map(
      [...this.#types].map(([id, { sum, witnesses }]) => [
        id,
        { ...sum, examples: witnesses.map(exampleOf) },
      ]),
    );
  }

  #of(type: string): { sum: TypeCount; witnesses: Witness[] } {
    const entry = this.#types.get(type) ?? { sum: noRuns(), witnesses: [] };
    this.#types.set(type, entry);
    return entry;
  }

  #nextTask(key?: string): void {
    const { best, pass } = this.#task;
    for (const [type, { head, fault, rank }] of best) {
      const { sum, witnesses } = this.#of(type);
      sum.tasks++;
      witnesses.push({ head, fault, pass, rank: rank + (pass ? 0 : 1) });
      witnesses.sort((a, b) => a.rank - b.rank).splice(examplesKept);
    }
    this.#task = { key, best: new Map() };
  }
}

function exampleOf({ head, fault: { step, reason, author, carriedFrom, quotes }, pass }: Witness): Example {
  const beside = pass && { trajectory: pass.id, trial: pass.source.trial };
  return {
    trajectory: head.id,
    sourceId: head.source.id,
    task: head.task,
    trial: head.source.trial,
    step,
    reason,
    beside,
    author,
    carriedFrom,
    quotes,
  };
}
