import { unique, uniqueBy } from '../../core/lists.js';
import type { Finding, FindingType } from '../examine/detector.js';
import type { Outcome } from '../examine/examine.js';
import { groupedBy, oncePer } from '../examine/lookups.js';

export type Outcomes = Record<Outcome, number>;

/** The runs in which one type of finding was seen. */
export interface Signal extends Outcomes {
  type: FindingType;
  /** Runs in which the agent got past it. */
  recovered: number;
  /** Sub-agents in which it was seen. They are in none of the counts above. */
  subAgents: number;
  /** Runs and sub-agents in which the agent did not get past it. */
  standing: Outcomes;
  /** Within tasks, how many more runs with it failed than the task's own rate predicts. */
  excess: number;
  /** Tasks that have both outcomes, and runs with it and without. */
  contrasts: number;
}

type Weighed = Pick<Finding, 'type' | 'step' | 'conclusive' | 'recovered'>;
type Examined = { outcome: Outcome; findings: readonly Weighed[]; isSubAgent?: boolean };

export const noOutcomes: Outcomes = { failed: 0, passed: 0, unknown: 0 };

function addOutcomes(a: Outcomes, b: Outcomes): Outcomes {
  return { failed: a.failed + b.failed, passed: a.passed + b.passed, unknown: a.unknown + b.unknown };
}

function outcomesOf(runs: readonly Examined[]): Outcomes {
  const outcomes = { ...noOutcomes };
  for (const { outcome } of runs) outcomes[outcome]++;
  return outcomes;
}

/** The signals in the trials of one task. */
export function signalsOf(trials: readonly Examined[]): Signal[] {
  const all = outcomesOf(trials);
  const judged = all.failed + all.passed;
  const sightings = trials.flatMap((trial) => trial.findings.map((finding) => ({ trial, finding })));
  return [...groupedBy(sightings, ({ finding }) => finding.type.id).values()].map((ofType) => {
    const { type } = (ofType[0] as (typeof sightings)[number]).finding;
    const seen = unique(ofType.map(({ trial }) => trial));
    const stood = unique(ofType.filter(({ finding }) => !finding.recovered).map(({ trial }) => trial));
    const standing = outcomesOf(stood);
    const count = standing.failed + standing.passed;
    const contrasts = Number(all.failed > 0 && all.passed > 0 && count > 0 && count < judged);
    const excess = contrasts && standing.failed - (count * all.failed) / judged;
    const runs = seen.filter(({ isSubAgent }) => !isSubAgent);
    const recovered = runs.length - stood.filter(({ isSubAgent }) => !isSubAgent).length;
    const subAgents = seen.length - runs.length;
    return { type, ...outcomesOf(runs), recovered, subAgents, standing, excess, contrasts };
  });
}

export function mergeSignals(signals: Iterable<Signal>): Signal[] {
  const merged = new Map<string, Signal>();
  for (const next of signals) {
    const sum = merged.get(next.type.id);
    merged.set(next.type.id, sum ? addSignals(sum, next) : next);
  }
  return [...merged.values()];
}

function addSignals(a: Signal, b: Signal): Signal {
  return {
    type: a.type,
    ...addOutcomes(a, b),
    recovered: a.recovered + b.recovered,
    subAgents: a.subAgents + b.subAgents,
    standing: addOutcomes(a.standing, b.standing),
    excess: a.excess + b.excess,
    contrasts: a.contrasts + b.contrasts,
  };
}

/**
 * Whether a finding may be blamed for a failure: it is at least twice as common in failed runs as in
 * passed ones, and does not merely mark the hard tasks. With no passed run, nothing speaks against it.
 */
function separates({ standing, excess, contrasts }: Signal, all: Outcomes): boolean {
  if (contrasts > 0 && excess < 1e-9) return false;
  if (standing.passed === 0) return true;
  return standing.failed > 0 && standing.failed / all.failed >= (2 * standing.passed) / all.passed;
}

/** Ids of types, by what the passed runs say of them. */
export interface Weights {
  separating: readonly string[];
  /** Common in passed runs too, so not a fault even where it departs from the answer. */
  harmless: readonly string[];
}

export function weightsOf(signals: readonly Signal[], all: Outcomes): Weights {
  const ids = (test: (signal: Signal) => boolean): string[] =>
    signals.filter(test).map(({ type }) => type.id);
  const isHarmless = (signal: Signal): boolean =>
    signal.type.kind !== 'tool-error' && signal.standing.passed >= 2 && !separates(signal, all);
  return { separating: ids((signal) => separates(signal, all)), harmless: ids(isHarmless) };
}

const setOf = oncePer((ids: readonly string[]) => new Set(ids));

/** After a failure of the environment or the provider, the agent had no fair chance. */
const excuses = ({ type }: Weighed): boolean => type.blame === 'environment' || type.blame === 'provider';

/**
 * The findings to blame, one of each type, the decisive one first. An outage excuses what follows it.
 * Findings that only go with failure are blamed where nothing departs from a right answer. A fault that
 * excuses the run is conclusive, so that no later opinion lays it on the agent.
 */
export function faultsAmong<Found extends Weighed>(
  findings: readonly Found[],
  { separating, harmless }: Weights,
): Found[] {
  const standing = findings
    .filter(({ recovered, type }) => !recovered && !setOf(harmless).has(type.id))
    .sort((a, b) => a.step - b.step);
  const excuse = standing.find(excuses);
  const before = excuse ? standing.slice(0, standing.indexOf(excuse)) : standing;
  const conclusive = before.filter((finding) => finding.conclusive);
  const own =
    conclusive.length > 0 ? conclusive : before.filter(({ type }) => setOf(separating).has(type.id));
  return uniqueBy(excuse ? [...own, excuse] : own, ({ type }) => type.id).map((fault, at) =>
    fault.type.blame && (at === 0 || conclusive.length > 0) ? { ...fault, conclusive: true } : fault,
  );
}
