import { best } from '../../core/lists.js';
import type { Store } from '../../core/store.js';
import { redacted } from '../../platform/redaction/redact.js';
import { mistakeIn } from '../checks/compile.js';
import { type Backtest, backtest } from '../checks/index.js';
import type { Distinct } from './distinct.js';

/** A check that cannot judge more than this share of its calls has misread their shape. */
const mostUnjudged = 0.2;

const caught = ({ failedRuns, passedRuns, unknownRuns }: Backtest): number =>
  failedRuns + passedRuns + unknownRuns;

const passes = (test: Backtest): boolean =>
  test.isWithinLimit && caught(test) > 0 && test.unjudgedCalls <= mostUnjudged * test.calls;

/** Gives each lesson the one of its checks that passes the back-test and fires in most failed runs, if any passes. */
export async function withAdmittedChecks(store: Store, lessons: Distinct['own']): Promise<Distinct['own']> {
  const proposed = lessons.flatMap(({ type, draft, checks = [] }) =>
    checks
      .filter((check) => !mistakeIn(check) && redacted(check.stopWhen) === check.stopWhen)
      .map((check) => ({ id: type.id, check, sources: draft.sources })),
  );
  const tests = await backtest(store, proposed, { examples: 0 });
  const passed = tests.flatMap((test, at) => (passes(test) ? { ...test, check: proposed[at]?.check } : []));
  return lessons.map(({ type, draft }) => {
    const own = passed.filter(({ id }) => id === type.id);
    return { type, draft: { ...draft, check: best(own, ({ failedRuns }) => failedRuns)?.check } };
  });
}
