import { uniqueBy } from '../../core/lists.js';
import type { Diagnosis } from '../../core/taxonomy.js';
import type { FindingType } from '../examine/detector.js';
import type { Doubt } from '../examine/doubt.js';
import { groupedBy, oncePer } from '../examine/lookups.js';
import type { DetachedFinding, RunFindings } from '../examine/run-findings.js';
import { faultsAmong, type Weights } from './weighing.js';

/** One run that shows a type. */
export interface Sighting {
  trajectory: string;
  /** The source's own names for the task and the trial. */
  task?: string;
  trial?: number;
  step: number;
  speaker?: string;
  reason: string;
  /** A passed trial of the same task. */
  beside?: { trajectory: string; trial?: number };
}

export interface RankedSighting extends Sighting {
  /** 0 where it is the run's decisive fault, 1 where it is another, and 2 where it is no fault. */
  rank: number;
  /** What a lesson needs of the finding. */
  detail: Pick<DetachedFinding, 'call' | 'right' | 'error' | 'conclusive' | 'recovered'>;
}

type Diagnosed = RunFindings & { faults: DetachedFinding[] };

export interface TypeTally {
  type: FindingType;
  /** Failed runs in which it is a fault, and those in which it is the decisive one. */
  count: number;
  decisive: number;
  /** Runs with no verdict in which it would be a fault. */
  suspected: number;
  /** The tasks of the runs in `count` and `suspected`. */
  tasks: number;
  /** At most one for each task. Those in which it is a fault come first. */
  sightings: readonly RankedSighting[];
}

/** Counts of runs. A run is flagged if it has a fault, or would have one had it failed. */
export const noCounts = {
  citingCall: 0,
  passesFlagged: 0,
  unknownFlagged: 0,
  comparedWithReference: 0,
  comparedWithPass: 0,
};

/** All that is kept of the runs once they are diagnosed. Its size follows the number of types. */
export interface Tally {
  counts: typeof noCounts;
  types: readonly TypeTally[];
  doubts: readonly Doubt[];
}

const kept = 40;

export function diagnoseTask(
  trials: readonly RunFindings[],
  weights: Weights,
): Tally & { diagnoses: Diagnosis[] } {
  const runs = trials.map((trial) => ({ ...trial, faults: faultsAmong(trial.findings, weights) }));
  const count = (test: (run: Diagnosed) => unknown): number =>
    runs.filter((run) => !run.isSubAgent && test(run)).length;
  const types = uniqueBy(
    runs.flatMap(({ findings }) => findings.map(({ type }) => type)),
    ({ id }) => id,
  );
  return {
    diagnoses: runs.map(diagnosisOf),
    counts: {
      citingCall: count(({ outcome, faults }) => outcome === 'failed' && faults[0]?.call !== undefined),
      passesFlagged: count(({ outcome, faults }) => outcome === 'passed' && faults[0]),
      unknownFlagged: count(({ outcome, faults }) => outcome === 'unknown' && faults[0]),
      comparedWithReference: count(({ hasReference }) => hasReference),
      comparedWithPass: count(({ comparedWith }) => comparedWith),
    },
    types: types.map((type) => tallyType(type, runs)),
    doubts: trials[0]?.doubt ? [trials[0].doubt] : [],
  };
}

function diagnosisOf({ id, outcome, faults, suspect }: Diagnosed): Diagnosis {
  const typed = faults.map(({ step, type, reason, conclusive, speaker }) => ({
    step,
    type: type.id,
    reason,
    conclusive,
    speaker,
  }));
  const found = typed.length === 0 && suspect ? [suspect] : typed;
  return { trajectory: id, author: 'code', faults: outcome === 'passed' ? [] : found };
}

const byType = oncePer((findings: readonly DetachedFinding[]) => groupedBy(findings, ({ type }) => type.id));

function tallyType(type: FindingType, runs: readonly Diagnosed[]): TypeTally {
  const firstIn = (findings: readonly DetachedFinding[]): DetachedFinding | undefined =>
    byType(findings).get(type.id)?.[0];
  const blamed = runs.filter(({ outcome, faults }) => outcome !== 'passed' && firstIn(faults));
  const failed = blamed.filter(({ outcome }) => outcome === 'failed');
  const decisive = failed.filter(({ faults }) => faults[0]?.type.id === type.id);
  const ranked = [decisive, blamed, runs.filter(({ findings }) => firstIn(findings))];
  const rank = ranked.findIndex((some) => some.length > 0);
  const witness = ranked[rank]?.[0];
  const finding = witness && (firstIn(witness.faults) ?? firstIn(witness.findings));
  return {
    type,
    count: failed.length,
    decisive: decisive.length,
    suspected: blamed.length - failed.length,
    tasks: Math.sign(blamed.length),
    sightings: witness && finding ? [{ ...sightingOf(witness, finding, runs), rank }] : [],
  };
}

function sightingOf(
  run: Diagnosed,
  finding: DetachedFinding,
  trials: readonly Diagnosed[],
): Omit<RankedSighting, 'rank'> {
  const { type: _, step, speaker, reason, ...detail } = finding;
  const pass =
    trials.find(({ id }) => id === run.comparedWith) ??
    trials.find((other) => other.outcome === 'passed' && other !== run);
  const beside = pass && { trajectory: pass.id, trial: pass.trial };
  return { trajectory: run.id, task: run.task, trial: run.trial, step, speaker, reason, beside, detail };
}

/** Gives the same result however the tallies were batched, as long as their order is the same. */
export function mergeTallies(tallies: readonly Tally[]): Tally {
  const counts = { ...noCounts };
  const types = new Map<string, TypeTally>();
  for (const tally of tallies) {
    for (const key of Object.keys(counts) as (keyof typeof counts)[]) counts[key] += tally.counts[key];
    for (const next of tally.types) {
      const sum = types.get(next.type.id);
      types.set(next.type.id, sum ? addTypes(sum, next) : next);
    }
  }
  return {
    counts,
    types: [...types.values()],
    doubts: tallies.flatMap(({ doubts }) => doubts).slice(0, kept),
  };
}

function addTypes(a: TypeTally, b: TypeTally): TypeTally {
  return {
    type: a.type,
    count: a.count + b.count,
    decisive: a.decisive + b.decisive,
    suspected: a.suspected + b.suspected,
    tasks: a.tasks + b.tasks,
    sightings: [...a.sightings, ...b.sightings].sort((x, y) => x.rank - y.rank).slice(0, kept),
  };
}
