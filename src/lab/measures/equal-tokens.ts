import { mean, pairedInterval } from '../../platform/statistics/paired-interval.js';
import type { Interval } from '../../platform/statistics/wilson.js';
import { mostTrials, type ObservationsByTask, scoresAt, tokensAt } from './scores.js';

export interface Spender {
  sheet: ObservationsByTask;
  /** The learning phase's tokens, spread over the test tasks. */
  overhead: number;
}

export interface EqualTokens extends Interval {
  /** For a task, on average: all that the cheaper of the two used. */
  tokens: number;
  rate: number;
  baselineRate: number;
  difference: number;
}

/**
 * Takes trials away from the dearer of the two until it costs what the other did. Gives nothing
 * where its first attempt alone costs more, since the other's further trials can only be guessed.
 */
export function atEqualTokens(method: Spender, baseline: Spender): EqualTokens | undefined {
  const tokens = Math.min(
    costAt(method, Number.POSITIVE_INFINITY),
    costAt(baseline, Number.POSITIVE_INFINITY),
  );
  const ours = scoresWithin(method, tokens);
  const theirs = scoresWithin(baseline, tokens);
  if (!ours || !theirs || tokens === 0) return undefined;
  const differences = ours.map((score, at) => score - (theirs[at] ?? 0));
  return {
    tokens,
    rate: mean(ours),
    baselineRate: mean(theirs),
    difference: mean(differences),
    ...pairedInterval(differences),
  };
}

function costAt({ sheet, overhead }: Spender, trials: number): number {
  return overhead + tokensAt(sheet, trials);
}

/** Between two caps on trials, each task has the chance of one more trial that uses up the budget. */
function scoresWithin(spender: Spender, budget: number): number[] | undefined {
  let trials = mostTrials(spender.sheet);
  while (trials > 0 && costAt(spender, trials) > budget) trials--;
  if (trials === 0) return undefined;
  const within = costAt(spender, trials);
  const beyond = costAt(spender, trials + 1);
  const chance = beyond > within ? (budget - within) / (beyond - within) : 0;
  const later = scoresAt(spender.sheet, trials + 1);
  return scoresAt(spender.sheet, trials).map((score, at) => score + chance * ((later[at] ?? 0) - score));
}
