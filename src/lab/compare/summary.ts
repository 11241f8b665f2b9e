import { type Account, sumAccounts, tokensOf } from '../../platform/jobs/account.js';
import { type PassK, passK } from '../../platform/statistics/pass-k.js';
import { type Agreement, agreementOf } from '../measures/agreement.js';
import { type ConstraintRates, constraintRates } from '../measures/constraints.js';
import { type Conclusion, type Contrast, concluded, contrast } from '../measures/contrast.js';
import { atEqualTokens, type EqualTokens, type Spender } from '../measures/equal-tokens.js';
import { type ErrorReduction, errorReduction } from '../measures/error-reduction.js';
import { mostTrials, type Rate, rateAt, tokensAt } from '../measures/scores.js';
import type { Entry, Experiment } from './entry.js';
import { agentOf } from './method-stores.js';
import type { Findings, Learned } from './operation.js';

export interface MethodSummary {
  name: string;
  /** The store's name for the agent that holds its test trajectories. */
  agent: string;
  /** With no lessons. Null for a method that learns, whose first attempt is its `transfer`. */
  firstAttempt: Rate | null;
  transfer: Rate | null;
  /** What it would have scored, and used for a task, had it been stopped after each trial. */
  byTrial: (Rate & { trial: number; tokens: number })[];
  final: Rate;
  /** Whether a check that knew the answers told it when to stop. */
  oracle: boolean;
  /** Of the last check with the grade. For a method that judges itself, its own opinion stands for the check. */
  agreement?: Agreement;
  errorReduction?: ErrorReduction;
  /** Both after retries. The second needs repeats. */
  constraints?: ConstraintRates;
  passK?: PassK[];
  /** Verdicts that could not tell, and so count as no pass. */
  unknown: number;
  /** Results with no verdict, because of an outage, a cap or a stop. */
  errors: number;
  /** Tasks whose repeats were word for word the same: in the first attempt, and in every trial. */
  identicalRepeats?: { firstAttempt: number; throughout: number };
  /** For a task, with the learning phase spread over the test tasks. */
  tokensPerTask: number;
  /** On the counted tasks, in all repeats. A shared first attempt counts for every method. */
  usage: Account;
  learning?: Learned;
}

export interface Comparison extends Contrast, Conclusion {
  method: string;
  /** `final` is after all trials. `transfer` sets first attempts side by side. */
  score: 'final' | 'transfer';
}

export interface Summary {
  /** The first method that has no learning phase. */
  baseline: string;
  total: number;
  /** Tasks on which every method has a verdict in every repeat. Only they are in a score. */
  counted: number;
  errors: number;
  /** False when the user's own agent left some task's tokens unreported. */
  metered: boolean;
  methods: MethodSummary[];
  comparisons: Comparison[];
  /** `result` is null where the two cannot be brought to one cost, or the cost is not known. */
  equalTokens: { method: string; result: EqualTokens | null }[];
}

interface Column extends Spender {
  name: string;
  learns: boolean;
  sheet: Map<string, Entry[]>;
}

const all = Number.POSITIVE_INFINITY;

interface Design {
  methods: readonly { name: string; learning?: unknown }[];
  job: Pick<Experiment['job'], 'id'>;
  workload: Pick<Experiment['workload'], 'ownAgent'>;
}

export function summaryOf({ methods, job, workload }: Design, findings: Findings): Summary {
  const { tasks, entries, learned } = findings;
  const failed = entries.filter(({ error }) => error !== undefined);
  const left = new Set(failed.map(({ task }) => task));
  const columns = methods.map(({ name, learning }): Column => {
    const sheet = new Map<string, Entry[]>(tasks.flatMap((task) => (left.has(task) ? [] : [[task, []]])));
    for (const entry of entries) if (entry.method === name) sheet.get(entry.task)?.push(entry);
    const usage = learned.find(({ method }) => method === name)?.usage ?? {};
    return { name, learns: Boolean(learning), sheet, overhead: tokensOf(usage) / tasks.length };
  });
  const baseline = columns.find(({ learns }) => !learns) ?? (columns[0] as Column);
  const others = left.size < tasks.length ? columns.filter((column) => column !== baseline) : [];
  const metered =
    !workload.ownAgent || entries.every(({ usage, error }) => usage.agent || error !== undefined);

  return {
    baseline: baseline.name,
    total: tasks.length,
    counted: tasks.length - left.size,
    errors: failed.length,
    metered,
    methods: columns.map((column) => ({
      name: column.name,
      agent: agentOf(job, column.name, 'test'),
      ...scoresOf(column),
      errors: failed.filter(({ method }) => method === column.name).length,
      learning: learned.find(({ method }) => method === column.name),
    })),
    comparisons: concluded(others.flatMap((column) => contrastsOf(column, baseline))),
    equalTokens: others.map((column) => ({
      method: column.name,
      result: (metered && atEqualTokens(column, baseline)) || null,
    })),
  };
}

/** One attempt with lessons is never set against several without, except at equal tokens. */
function contrastsOf({ name: method, learns, sheet }: Column, baseline: Column) {
  const scores = [
    ...(learns ? (['transfer'] as const) : []),
    ...(!learns || mostTrials(sheet) > 1 ? (['final'] as const) : []),
  ];
  return scores.map((score) => ({
    method,
    score,
    ...contrast(sheet, baseline.sheet, score === 'final' ? all : 1),
  }));
}

function scoresOf({ sheet, learns, overhead }: Column) {
  const entries = [...sheet.values()].flat();
  const alike = (trials: number): number =>
    [...sheet.values()].filter(
      (repeats) =>
        new Set(repeats.map(({ fingerprints }) => fingerprints.slice(0, trials).join())).size === 1,
    ).length;
  return {
    firstAttempt: learns ? null : rateAt(sheet, 1),
    transfer: learns ? rateAt(sheet, 1) : null,
    byTrial: Array.from({ length: mostTrials(sheet) }, (_, at) => ({
      trial: at + 1,
      ...rateAt(sheet, at + 1),
      tokens: overhead + tokensAt(sheet, at + 1),
    })),
    final: rateAt(sheet, all),
    oracle: mostTrials(sheet) > 1 && entries.some(({ judge }) => judge === 'oracle'),
    agreement: agreementOf(entries),
    errorReduction: errorReduction(entries.map(({ faults }) => faults)),
    constraints: constraintRates(entries),
    passK: passK([...sheet.values()].map((repeats) => repeats.map(({ passed }) => passed === true))),
    unknown: entries.filter(({ passed }) => passed === null).length,
    identicalRepeats:
      entries.length > sheet.size ? { firstAttempt: alike(1), throughout: alike(all) } : undefined,
    tokensPerTask: overhead + tokensAt(sheet, all),
    usage: sumAccounts(entries.map(({ usage }) => usage)),
  };
}
