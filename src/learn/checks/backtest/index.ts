import type { LessonCheck } from '../../../core/lesson.js';
import { callText } from '../../../core/message.js';
import type { Store, StoredTrace, TraceFilter } from '../../../core/store.js';
import { clipped } from '../../../core/text.js';
import { isSubAgent } from '../../../core/trial.js';
import { type CompiledCheck, compileCheck } from '../compile.js';
import { isNearMiss } from './near-miss.js';
import { byTool, type Judged, replay } from './replay.js';
import { type Backtest, backtestOf, type Counts, type ExampleKind, noCounts } from './result.js';

export interface CheckToTest {
  id: string;
  check: LessonCheck;
  /** The keys of the tasks that it was written from. */
  sources?: readonly string[];
}

export interface BacktestOptions {
  /** How many to keep of each kind, one from a run. The default is 3. */
  examples?: number;
  filter?: TraceFilter;
  signal?: AbortSignal;
  /** Told of each run in which a check had something to judge. With it, the runs are read even if there is no check. */
  onRun?(id: string, trace: StoredTrace, run: RunCounts): void;
}

export interface RunCounts {
  calls: number;
  unjudgedCalls: number;
  stoppedCalls: number;
  /** The `index` of the step of each. */
  stoppedSteps: number[];
  nearMisses: number;
  /** Why the last of the unjudged calls could not be judged. */
  reason?: string;
}

type RunOutcome = keyof Counts['runs'];

/** One check's back-test so far. */
interface Running {
  id: string;
  compiled: CompiledCheck;
  sources: ReadonlySet<string>;
  source: Counts;
  other: Counts;
  examples: Backtest['examples'];
}

const exampleKinds: Record<RunOutcome, ExampleKind[]> = {
  failed: ['failed'],
  passed: ['falseStop', 'nearMiss'],
  unknown: ['unknown'],
};

/** One pass over the stored runs for all the checks, with results in their order. Throws if one does not compile. */
export async function backtest(
  store: { traces: Pick<Store['traces'], 'read'> },
  checks: readonly CheckToTest[],
  { examples = 3, filter, signal, onRun }: BacktestOptions = {},
): Promise<Backtest[]> {
  if (checks.length === 0 && !onRun) return [];
  const tests = new Map(checks.map(started).map((test) => [test.compiled, test]));
  const due = byTool([...tests.keys()]);
  for await (const trace of store.traces.read(filter)) {
    signal?.throwIfAborted();
    const outcome = outcomeOf(trace);
    const wantsFacts = (check: CompiledCheck): boolean =>
      exampleKinds[outcome].some((kind) => (tests.get(check) as Running).examples[kind].length < examples);
    const judged = replay(trace.trajectory, due, wantsFacts);
    for (const test of tests.values()) {
      const counts = test.sources.has(trace.taskKey) ? test.source : test.other;
      if (!isSubAgent(trace)) counts.runs[outcome]++;
      const calls = judged.get(test.compiled);
      if (!calls) continue;
      const run = readRun(test, trace, calls, examples);
      addRun(counts, trace, run);
      onRun?.(test.id, trace, run);
    }
  }
  return [...tests.values()].map(({ id, source, other, examples }) =>
    backtestOf(id, source, other, examples),
  );
}

const started = ({ id, check, sources }: CheckToTest): Running => ({
  id,
  compiled: compileCheck(check),
  sources: new Set(sources),
  source: noCounts(),
  other: noCounts(),
  examples: { failed: [], falseStop: [], nearMiss: [], unknown: [], unjudged: [] },
});

export function outcomeOf({ verdict }: StoredTrace): RunOutcome {
  if (typeof verdict?.passed !== 'boolean') return 'unknown';
  return verdict.passed ? 'passed' : 'failed';
}

/** Counts a run's calls, and keeps those that are wanted as examples. */
function readRun(test: Running, trace: StoredTrace, calls: readonly Judged[], wanted: number): RunCounts {
  const run: RunCounts = {
    calls: calls.length,
    unjudgedCalls: 0,
    stoppedCalls: 0,
    stoppedSteps: [],
    nearMisses: 0,
  };
  const outcome = outcomeOf(trace);
  for (const [at, { fires, step, subject, facts = [] }] of calls.entries()) {
    if (fires === false) continue;
    const kind = fires === true ? kindOfStop(outcome, calls, at, test.compiled) : 'unjudged';
    run[fires === true ? 'stoppedCalls' : 'unjudgedCalls']++;
    if (fires === true) run.stoppedSteps.push(step);
    else run.reason = fires;
    if (kind === 'nearMiss') run.nearMisses++;
    const kept = test.examples[kind];
    if (kept.length >= wanted || kept.at(-1)?.trajectory === trace.id) continue;
    kept.push({
      trajectory: trace.id,
      step,
      text: clipped(typeof subject === 'string' ? subject : callText(subject), 300),
      facts: fires === true ? facts : [fires],
      isSource: test.sources.has(trace.taskKey),
    });
  }
  return run;
}

function kindOfStop(
  outcome: RunOutcome,
  calls: readonly Judged[],
  at: number,
  { stopWhen }: LessonCheck,
): ExampleKind {
  if (outcome !== 'passed') return outcome;
  return isNearMiss(calls, at, stopWhen) ? 'nearMiss' : 'falseStop';
}

function addRun(counts: Counts, trace: StoredTrace, run: RunCounts): void {
  const outcome = outcomeOf(trace);
  counts.calls += run.calls;
  counts.unjudgedCalls += run.unjudgedCalls;
  if (run.stoppedCalls > 0) counts[isSubAgent(trace) ? 'subAgents' : (`${outcome}Runs` as const)]++;
  if (outcome !== 'passed') return;
  counts.passedCalls += run.calls - run.unjudgedCalls;
  counts.stoppedCalls += run.stoppedCalls;
  counts.falseStops += run.stoppedCalls - run.nearMisses;
}
