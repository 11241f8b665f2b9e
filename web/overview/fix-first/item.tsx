import type { ReactNode } from 'react';
import { clipped } from '../../../src/core/text.js';
import { counted, credit, runName } from '../../format.js';
import { analysisOf, useAnalysis, useFindings } from '../../frame/context.js';
import { NewLesson } from '../../lessons/lesson-form.js';
import { hrefOf } from '../../location.js';
import { Badge } from '../../parts/badge.js';
import { Button } from '../../parts/controls.js';
import { openDialog } from '../../parts/dialog.js';
import { JsonText } from '../../parts/json.js';
import { Quotes, StepLink } from '../../parts/quotes.js';
import { useRange } from '../../parts/range.js';
import { Prose } from '../../parts/text.js';
import { courseOf } from '../../types/course.js';
import { Changes, Remedy } from '../../types/fix.js';
import type { FixingLesson, Item } from './groups.js';
import { LessonRemedy } from './lesson-remedy.js';

const mostQuotes = 3;

/** What goes wrong on the left, and what to do about it on the right. */
export function FixItem({ item }: { item: Item }): ReactNode {
  const { title, type, size, evidence } = item;
  const range = useRange();
  const course = courseOf(analysisOf(useAnalysis(), type ?? ''));
  return (
    <article className="fix" aria-label={title}>
      <div className="problem">
        <div>
          <h4>
            {type ? (
              <a href={hrefOf(['types', type], { range })}>
                <Prose text={title} />
              </a>
            ) : (
              <Prose text={title} />
            )}
          </h4>
          <p className="line small">
            <strong>{size[0]}</strong>
            <span className="muted">{size[1]}</span>
            {course && <Badge tone={course.tone}>{course.label}</Badge>}
          </p>
        </div>
        {evidence.sighting && <Example sighting={evidence.sighting} />}
        {evidence.said?.map(({ trajectory, step, text }) => (
          <Quotes key={`${trajectory} ${step}`} trajectory={trajectory} quotes={[{ step, text }]} />
        ))}
      </div>
      <div className="remedies">
        <Remedies item={item} />
      </div>
    </article>
  );
}

/** A model's quotes are the evidence where there are any, and otherwise the step itself. */
function Example({ sighting }: { sighting: NonNullable<Item['evidence']['sighting']> }): ReactNode {
  const { trajectory, step, task, trial, reason, quotes = [], calls, said, answer, author } = sighting;
  const [call] = calls;
  return (
    <>
      {reason && (
        <p>
          <Prose text={reason} />
        </p>
      )}
      <Quotes trajectory={trajectory} quotes={quotes.slice(0, mostQuotes)} />
      {quotes.length === 0 && (call || said) && (
        <div className="code">
          <div className="prose clamp">{call ? <JsonText text={call} /> : said}</div>
          {answer && <div className="prose clamp answer">{answer}</div>}
        </div>
      )}
      <p className="muted small">
        <StepLink trajectory={trajectory} step={step}>
          {runName(trajectory, task && clipped(task, 40), trial)} · step {step}
        </StepLink>
        {reason && author && ` · found ${credit({ ...sighting, author })}`}
        {quotes.length > 0 && ', and its quotes verified by code'}
      </p>
    </>
  );
}

/** The kind of fix that a model thought best comes first. */
function Remedies({ item }: { item: Item }): ReactNode {
  const { type, lessons, fix, lack } = item;
  // A model's wording of a change to a tool may have been screened out, which leaves its reason.
  const tool =
    fix?.tool ??
    lessons.find(({ toolFix }) => toolFix)?.toolFix ??
    (fix?.kind === 'tool' ? fix.reason : undefined);
  const changes = <Changes prompt={fix?.prompt} tool={tool} />;
  const isChangeBest = fix?.kind === 'prompt' || fix?.kind === 'tool';
  if (lessons.length === 0 && !tool && !fix?.prompt) {
    const write = <Button onClick={() => openDialog(<NewLesson type={type} />)}>Write a lesson</Button>;
    return (
      <Remedy label={fix?.kind === 'none' ? 'No fix is needed' : 'No fix yet'} actions={write}>
        <p className="muted">
          <Prose text={fix?.kind === 'none' ? fix.reason : lack} />
        </p>
      </Remedy>
    );
  }
  return (
    <>
      {isChangeBest && changes}
      <BestLesson item={item} />
      {!isChangeBest && changes}
    </>
  );
}

/** The check that stops the most failures, or else a lesson in words. It waits for the back-tests, so that it does not change under the reader. */
function BestLesson({ item: { type, lessons } }: { item: Item }): ReactNode {
  const isTested = useFindings() !== undefined;
  if (!isTested && lessons.length > 1 && lessons.some(({ check }) => check))
    return <p className="muted">Back-testing the checks of its {lessons.length} lessons…</p>;
  const worth = ({ check, test }: FixingLesson): number =>
    check ? (test?.isWithinLimit && test.failedRuns) || -1 : 0;
  const [best, ...others] = lessons.toSorted((a, b) => worth(b) - worth(a));
  return (
    <>
      {best && <LessonRemedy lesson={best} />}
      {others.length > 0 && (
        <a className="small" href={hrefOf(['types', type ?? others[0]?.type])}>
          {counted(others.length, 'more lesson')} for this
        </a>
      )}
    </>
  );
}
