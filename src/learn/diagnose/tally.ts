import { uniqueBy } from '../../core/lists.js';
import type { Diagnosis } from '../../core/taxonomy.js';
import type { Finding, FindingType } from '../examine/detector.js';
import type { Doubt } from '../examine/doubt.js';
import type { Examined } from '../examine/examine.js';
import { groupedBy, oncePer } from '../examine/lookups.js';
import { speakerAt } from '../examine/run.js';
import { suspectIn } from './suspect.js';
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
  sightings: readonly (Sighting & { rank: number })[];
}

/** Counts of runs. A run is flagged if it has a fault, or would have one had it failed. */
export const noCounts = {
  diagnosed: 0,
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
  trials: readonly Examined[],
  weights: Weights,
): Tally & { diagnoses: Diagnosis[] } {
  const runs = trials.map((trial) => ({ ...trial, faults: faultsAmong(trial.findings, weights) }));
  const count = (test: (run: (typeof runs)[number]) => unknown): number => runs.filter(test).length;
  const types = uniqueBy(
    runs.flatMap(({ findings }) => findings.map(({ type }) => type)),
    ({ id }) => id,
  );
  return {
    diagnoses: runs.map(diagnosisOf),
    counts: {
      diagnosed: count(({ outcome, faults }) => outcome === 'failed' && faults[0]),
      citingCall: count(({ outcome, faults }) => outcome === 'failed' && faults[0]?.call),
      passesFlagged: count(({ outcome, faults }) => outcome === 'passed' && faults[0]),
      unknownFlagged: count(({ outcome, faults }) => outcome === 'unknown' && faults[0]),
      comparedWithReference: count(({ run }) => run.reference),
      comparedWithPass: count(({ run }) => run.answer?.trial),
    },
    types: types.map((type) => tallyType(type, runs)),
    doubts: trials[0]?.doubt ? [trials[0].doubt] : [],
  };
}

function diagnosisOf({ trace, run, outcome, faults }: Examined & { faults: Finding[] }): Diagnosis {
  const typed = faults.map(({ step, type, reason, conclusive }) => ({
    step,
    type: type.id,
    reason,
    conclusive,
  }));
  const found =
    outcome === 'passed' ? [] : outcome === 'failed' && typed.length === 0 ? [suspectIn(run)] : typed;
  return {
    trajectory: trace.id,
    author: 'code',
    faults: found.map((fault) => ({ ...fault, speaker: speakerAt(run, fault.step) })),
  };
}

const byType = oncePer((findings: readonly Finding[]) => groupedBy(findings, ({ type }) => type.id));

function tallyType(type: FindingType, runs: readonly (Examined & { faults: Finding[] })[]): TypeTally {
  const isOfType = (finding?: Finding): boolean => finding?.type.id === type.id;
  const firstIn = (findings: readonly Finding[]): Finding | undefined => byType(findings).get(type.id)?.[0];
  const blamed = runs.filter(({ outcome, faults }) => outcome !== 'passed' && firstIn(faults));
  const failed = blamed.filter(({ outcome }) => outcome === 'failed');
  const decisive = failed.filter(({ faults }) => isOfType(faults[0]));
  const ranked = [decisive, blamed, runs.filter(({ findings }) => firstIn(findings))];
  const rank = ranked.findIndex((some) => some.length > 0);
  const sightings = (ranked[rank] ?? []).slice(0, 1).flatMap(({ trace, run, faults, findings }) => {
    const { step, reason } = firstIn(faults) ?? firstIn(findings) ?? { step: 0, reason: '' };
    const pass =
      runs.find((other) => other.trace.id === run.answer?.trial) ??
      runs.find((other) => other.outcome === 'passed' && other.trace !== trace);
    const beside = pass && { trajectory: pass.trace.id, trial: pass.trace.source.trial };
    return [
      {
        trajectory: trace.id,
        task: run.task.id,
        trial: trace.source.trial,
        step,
        speaker: speakerAt(run, step),
        reason,
        beside,
        rank,
      },
    ];
  });
  const suspected = blamed.length - failed.length;
  return {
    type,
    count: failed.length,
    decisive: decisive.length,
    suspected,
    tasks: Math.sign(blamed.length),
    sightings,
  };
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
