import { uniqueBy } from '../../core/lists.js';
import { isSubAgent, type Trace } from '../../core/trial.js';
import type { Stumble } from './stumbles-in.js';

/** What a stumble has cost. Only its own step is counted, and not those spent on getting past it. */
export interface Waste {
  runs: number;
  /** Those that it came in, which are no runs. Their steps and tokens count. Absent if there is none. */
  subAgents?: number;
  steps: number;
  /** Of the failed steps and their results, estimated from their length. */
  tokens: number;
}

/** The stumbles of one kind. */
export interface Tally extends Waste {
  kind: string;
  /** Some runs that have it. Trials of one task have one `origin`, and count once. */
  sample: { id: string; origin: string }[];
}

export const noWaste: Waste = { runs: 0, steps: 0, tokens: 0 };

const sampled = 30;
const mostKinds = 500;
/** A step also costs a turn of the model, which reads the conversation again. */
const tokensOfTurn = 500;

export const costOf = ({ steps, tokens }: Waste): number => steps * tokensOfTurn + tokens;

/** The runs and the sub-agents that it came in. */
export const spreadOf = ({ runs, subAgents = 0 }: Waste): number => runs + subAgents;

export const wasteOf = (inOneRun: readonly Stumble[], trace: Trace): Waste => ({
  runs: 0,
  [isSubAgent(trace) ? 'subAgents' : 'runs']: Math.min(1, inOneRun.length),
  steps: inOneRun.length,
  tokens: inOneRun.reduce((sum, { tokens }) => sum + tokens, 0),
});

export const addWaste = (a: Waste, b: Waste): Waste => ({
  runs: a.runs + b.runs,
  subAgents: (a.subAgents ?? 0) + (b.subAgents ?? 0) || undefined,
  steps: a.steps + b.steps,
  tokens: a.tokens + b.tokens,
});

/** One of each kind. Past a bound, which keeps memory flat, those of the fewest runs go. */
export function mergeTallies(tallies: Iterable<Tally>): Tally[] {
  const merged = new Map<string, Tally>();
  for (const next of tallies) {
    const sum = merged.get(next.kind);
    const sample =
      sum && sum.sample.length >= sampled
        ? sum.sample
        : uniqueBy([...(sum?.sample ?? []), ...next.sample], ({ origin }) => origin).slice(0, sampled);
    merged.set(next.kind, { ...next, ...addWaste(sum ?? noWaste, next), sample });
  }
  return [...merged.values()]
    .sort((a, b) => spreadOf(b) - spreadOf(a) || (a.kind < b.kind ? -1 : 1))
    .slice(0, mostKinds);
}
