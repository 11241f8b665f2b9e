import { leavesOf } from '../../../core/json.js';
import { type Detector, findingType } from '../detector.js';
import { lastStep } from '../run.js';
import { runsCode } from '../tool-guide.js';

const type = findingType({
  kind: 'failing-tests',
  name: 'Finished with its tests failing',
  definition: 'The last run of the tests failed, and the agent finished without running them again.',
  advice: {
    when: 'you are about to finish',
    rule: 'run the tests again after your last change. If they still fail, go on, or say which ones fail.',
  },
});

const runner =
  /\b(?:pytest|unittest|vitest|jest|rspec|phpunit|(?:npm|pnpm|yarn|cargo|go|make|mvn|dotnet)(?: run)? test)\b/;
const failures = /\b[1-9]\d* (?:failed|failing)\b|^FAIL(?:ED)?\b/m;

export const failingTests: Detector = function* (run) {
  if (run.ending && run.ending !== 'finished') return;
  const last = run.actions.findLast(
    ({ name, arguments: given }) => runsCode(name) && runner.test(leavesOf(given).join(' ')),
  );
  if (!last || !failures.test(last.result ?? '')) return;
  yield {
    type,
    step: lastStep(run),
    reason: `The tests failed at step ${last.step}, and were not run again.`,
  };
};
