import { best } from '../../core/lists.js';
import type { Store, StoredTrace } from '../../core/store.js';
import { numbered } from '../../core/trial.js';
import { redacted } from '../../platform/redaction/redact.js';
import { mistakeIn } from '../checks/compile.js';
import { type Backtest, backtest } from '../checks/index.js';
import type { Distinct } from './distinct.js';

/** A check that cannot judge more than this share of its calls has misread their shape. */
const mostUnjudged = 0.2;

const caught = ({ failedRuns, unknownRuns, subAgents, stoppedCalls, falseStops }: Backtest): number =>
  failedRuns + unknownRuns + subAgents + stoppedCalls - falseStops;

const passes = (test: Backtest): boolean =>
  test.isWithinLimit && caught(test) > 0 && test.unjudgedCalls <= mostUnjudged * test.calls;

/** Gives each lesson the one of its checks that passes the back-test and fires in most failed runs, if any passes. */
export async function withAdmittedChecks(store: Store, lessons: Distinct['own']): Promise<Distinct['own']> {
  const proposed = lessons.flatMap(({ type, draft, checks = [] }) =>
    checks
      .filter((check) => !mistakeIn(check) && redacted(check.stopWhen) === check.stopWhen)
      .map((check) => ({ id: type.id, check, sources: draft.sources })),
  );
  const tests = await backtest({ traces: { read: () => withAnswers(store) } }, proposed, { examples: 0 });
  const passed = tests.flatMap((test, at) => (passes(test) ? { ...test, check: proposed[at]?.check } : []));
  return lessons.map(({ type, draft }) => {
    const own = passed.filter(({ id }) => id === type.id);
    return { type, draft: { ...draft, check: best(own, ({ failedRuns }) => failedRuns)?.check } };
  });
}

/** A rule that the agent always breaks has no passed run, so each task's reference stands in as one. */
async function* withAnswers({ traces }: Store): AsyncIterable<StoredTrace> {
  let lastAnswered: string | undefined;
  for await (const trace of traces.read()) {
    yield trace;
    const answer = trace.taskKey === lastAnswered ? undefined : answerTo(trace);
    if (!answer) continue;
    lastAnswered = trace.taskKey;
    yield answer;
  }
}

/** Only for a single request, since a reference does not say where in a conversation its calls belong. */
function answerTo(trace: StoredTrace): StoredTrace | undefined {
  const { trajectory, reference, verdict } = trace;
  const asked = trajectory.steps.filter(({ role, injected }) => role === 'user' && !injected);
  if (verdict?.passed || !reference?.calls?.length || asked.length > 1) return undefined;
  const calls = reference.calls.map((call, at) => ({ ...call, id: `${at}` }));
  // A reference has no results, so its values count as told.
  const told = { role: 'system', text: JSON.stringify(reference.calls) } as const;
  const steps = numbered([told, ...asked, { role: 'assistant', text: '', calls }]);
  return { ...trace, trajectory: { ...trajectory, steps }, verdict: { passed: true, judge: 'oracle' } };
}
