import { uniqueBy } from '../../core/lists.js';
import type { StoredTrace } from '../../core/store.js';
import type { RankedSighting } from '../diagnose/tally.js';
import { type Action, accepted, type Call } from '../examine/actions.js';
import type { Finding, FindingType } from '../examine/detector.js';
import { passesAmong } from '../examine/examine.js';
import { type Run, runOf } from '../examine/run.js';
import { attached } from '../examine/run-findings.js';
import { solvedOf } from '../examine/survey.js';
import type { ToolGuide } from '../examine/tool-guide.js';
import type { Case } from './material.js';

/** By id. */
export type Runs = ReadonlyMap<string, { trace: StoredTrace; run: Run }>;

/** Each trace beside the passed trials of its task that are among these. */
export function runsOf(traces: readonly StoredTrace[], guide: ToolGuide): Runs {
  const passes = passesAmong(traces);
  const runFor = (trace: StoredTrace): Run =>
    runOf(
      trace,
      passes.filter(({ taskKey }) => taskKey === trace.taskKey),
      guide,
    );
  return new Map(traces.map((trace) => [trace.id, { trace, run: runFor(trace) }]));
}

/** One for each task. A run that was pruned since it was examined gives none. */
export function casesOf(type: FindingType, sightings: readonly RankedSighting[], runs: Runs): Case[] {
  const cases = sightings.flatMap(({ trajectory, step, reason, rank, detail }): Case[] => {
    const { trace, run } = runs.get(trajectory) ?? {};
    if (!trace || !run) return [];
    const finding = attached({ type, step, reason, ...detail }, run);
    const solved = solvedOf(trace);
    const calls = run.answer?.calls ?? (solved.calls.length > 0 ? solved.calls : wayPast(finding, run));
    const doubtful = !run.answer && trace.verdict?.passed === false;
    return [{ ...solved, calls, trajectory, run, finding, decisive: rank === 0, doubtful }];
  });
  return uniqueBy(cases, ({ task }) => task);
}

/** With no right answer: what the agent did after a rejected call, up to the one that went through. */
function wayPast({ call, right }: Finding, { actions }: Run): Call[] {
  const placeAfter = (one?: Call): number => actions.indexOf(one as Action) + 1;
  return actions.slice(placeAfter(call), placeAfter(right)).filter(accepted);
}
