import type { StoredTrace } from '../../src/core/store.js';
import type { Trace } from '../../src/core/trial.js';
import { accepted } from '../../src/learn/examine/actions.js';
import { isWrite } from '../../src/learn/examine/comparison.js';
import { lastStep, type Run, runOf } from '../../src/learn/examine/run.js';
import { ToolSurvey } from '../../src/learn/examine/tool-guide.js';

/** Each run beside its reference. Which tools write is worked out from the whole set, references included. */
export function withReferences(traces: readonly Trace[]): Run[] {
  const tools = new ToolSurvey();
  for (const trace of traces) tools.see(trace);
  const guide = tools.guide();
  return traces.map((trace) => runOf(trace as StoredTrace, [], guide));
}

export const writesOf = (run: Run) =>
  run.actions.filter((action) => accepted(action) && isWrite(action, run.guide));

/** The best rule that reads nothing: blame the first write, or the last reply where there is none. */
export const trivialStep = (run: Run): number => writesOf(run)[0]?.step ?? lastStep(run);
