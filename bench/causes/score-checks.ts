// Runs the checks that a model wrote from one half of the tasks over the other half, with no model.
// Usage: npx tsx bench/causes/score-checks.ts [--data ../shared/data] [--out results/causes]
import { parseArgs } from 'node:util';
import { isNearMiss } from '../../src/learn/checks/backtest/near-miss.js';
import { byTool, replay } from '../../src/learn/checks/backtest/replay.js';
import { type CompiledCheck, compileCheck } from '../../src/learn/checks/index.js';
import { type Action, isSame } from '../../src/learn/examine/actions.js';
import type { Run } from '../../src/learn/examine/run.js';
import { rate } from './rate.js';
import { readingsOf } from './readings.js';
import { halves, named } from './sets.js';
import { withReferences, writesOf } from './writes.js';

const { values: options } = parseArgs({
  options: {
    data: { type: 'string', default: '../shared/data' },
    out: { type: 'string', default: 'results/causes' },
  },
});

/** In a run that passed, every write is right. Elsewhere a write is wrong unless the reference has it. */
function scored(run: Run, passed: boolean, checks: readonly CompiledCheck[]) {
  const stops = [...replay(run, byTool(checks), () => false)].flatMap(([{ stopWhen }, calls]) =>
    calls.flatMap((call, at) =>
      call.fires === true ? { ...call, isMended: isNearMiss(calls, at, stopWhen) } : [],
    ),
  );
  const isStopped = (write: Action): boolean =>
    stops.some(
      ({ step, subject }) => step === write.step && typeof subject !== 'string' && isSame(subject, write),
    );
  const isRight = (write: Action): boolean =>
    passed || (run.answer?.paired ?? []).some(({ action, wrong }) => action === write && wrong.length === 0);
  const writes = writesOf(run).map((write) => ({ isRight: isRight(write), isStopped: isStopped(write) }));
  return {
    passed,
    stops,
    right: writes.filter((one) => one.isRight),
    wrong: writes.filter((one) => !one.isRight),
  };
}

for (const set of named(...Object.keys(halves))) {
  const traces = (await halves[set.name]?.(1)(options.data)) ?? [];
  const { lessons = [] } = readingsOf(set, options.out);
  const checks = lessons.flatMap(({ check, status }) =>
    check && status === 'candidate' ? compileCheck(check) : [],
  );
  const runs = withReferences(traces).map((run, at) =>
    scored(run, traces[at]?.verdict?.passed === true, checks),
  );
  const failures = runs.filter(({ passed }) => !passed);
  const passes = runs.filter(({ passed }) => passed);
  console.log(`${set.name}: ${checks.length} checks on the other half, with 95% Wilson intervals`);
  console.table({
    'failures with a wrong write, in which one is stopped': rate(
      failures.filter(({ wrong }) => wrong.length > 0),
      ({ wrong }) => wrong.some(({ isStopped }) => isStopped),
    ),
    'right writes stopped': rate(
      runs.flatMap(({ right }) => right),
      ({ isStopped }) => isStopped,
    ),
    'failed runs in which a check fires': rate(failures, ({ stops }) => stops.length > 0),
    'passed runs in which a check fires': rate(passes, ({ stops }) => stops.length > 0),
    'the same, but for calls that were rejected or mended': rate(passes, ({ stops }) =>
      stops.some(({ isMended }) => !isMended),
    ),
  });
}
