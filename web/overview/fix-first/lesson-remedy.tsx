import type { ReactNode } from 'react';
import type { CheckCounts } from '../../../src/browse/findings.js';
import { counted, whole } from '../../format.js';
import { decide } from '../../lessons/changes.js';
import { LessonBadges } from '../../lessons/lesson-rows.js';
import { hrefOf } from '../../location.js';
import { Button } from '../../parts/controls.js';
import { useRange } from '../../parts/range.js';
import { Prose } from '../../parts/text.js';
import { Remedy } from '../../types/fix.js';
import type { FixingLesson } from './groups.js';

/** All that an approval would put in force is on the screen: the words, and the check. */
export function LessonRemedy({ lesson }: { lesson: FixingLesson }): ReactNode {
  const { id, text, check, test, status } = lesson;
  const range = useRange();
  const label = (
    <>
      <a href={hrefOf(['lessons', id])}>{check ? 'A lesson with a check' : 'A lesson'}</a>
      <LessonBadges lesson={{ ...lesson, check: undefined }} />
    </>
  );
  function decideHere(verb: 'approve' | 'retire'): void {
    const here = location.hash || hrefOf([]);
    decide(lesson, verb, { here, onward: here });
  }
  const actions = status === 'candidate' && (
    <>
      <Button look="primary" onClick={() => decideHere('approve')}>
        Approve
      </Button>
      <Button onClick={() => decideHere('retire')}>Retire</Button>
      <a className="button" href={hrefOf(['lessons', id])}>
        Open
      </a>
    </>
  );
  return (
    <Remedy label={label} actions={actions}>
      <p>
        <Prose text={text} />
      </p>
      {check && (
        <>
          <div className="code prose">
            <span className="key">Stops {check.tool ?? 'a reply'} when </span>
            {check.stopWhen}
          </div>
          <p className="muted small">
            {test
              ? backtestText(test, range ? 'Back-test, over all time' : 'Back-test')
              : 'It has no back-test yet.'}
          </p>
          {test && !test.isWithinLimit && <p className="note bad small">It stops too many correct calls.</p>}
          {test?.warning && <p className="note warn small">{test.warning}</p>}
        </>
      )}
    </Remedy>
  );
}

function backtestText(
  { runs, failedRuns, passedRuns, unknownRuns, subAgents }: CheckCounts,
  name: string,
): string {
  const parts = [
    runs.failed > 0 && `${whole(failedRuns)} of ${counted(runs.failed, 'failed run')}`,
    runs.passed > 0 && `${whole(passedRuns)} of ${counted(runs.passed, 'passed run')}`,
    runs.unknown > 0 && `${whole(unknownRuns)} of ${counted(runs.unknown, 'run')} with no verdict`,
    subAgents > 0 && counted(subAgents, 'sub-agent'),
  ].filter((part) => part !== false);
  if (parts.length === 0) return 'There is no run to back-test it on.';
  return `${name}: it would have stopped ${new Intl.ListFormat('en').format(parts)}.`;
}
