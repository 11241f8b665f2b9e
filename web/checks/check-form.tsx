import type { ReactNode } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import type { UsedTool } from '../../src/browse/tools.js';
import { approved } from '../../src/core/lesson.js';
import { counted } from '../format.js';
import { Button, Field } from '../parts/controls.js';
import { Prose } from '../parts/text.js';
import { runNoun, Verdict } from './backtest.js';
import { ExpressionField, ToolField } from './check-fields.js';
import type { CheckDraft } from './draft.js';
import { useSaving } from './saving.js';
import { currentOf, mistakeOf, type Tried } from './tried.js';

interface Props {
  draft: CheckDraft;
  tried: Tried;
  tools: UsedTool[];
  /** As it was when the form opened. Without it, a new one is written. */
  lesson?: LessonView;
  /** That a new lesson aims at. */
  type?: string;
}

/** Nothing can be saved until the back-test of what is typed is on the screen. */
export function CheckForm({ draft, tried, tools, lesson, type }: Props): ReactNode {
  const test = currentOf(tried);
  const { save, isBusy, error } = useSaving(draft, lesson, type);
  const isLive = lesson !== undefined && approved.includes(lesson.status);
  const verb = isLive ? 'Save' : 'Approve';

  return (
    <form
      className="card card-body"
      aria-label="Check"
      onSubmit={(event) => {
        event.preventDefault();
        if (test)
          save(!isLive && (event.nativeEvent.submitter as HTMLButtonElement | null)?.value !== 'keep');
      }}
    >
      <ToolField draft={draft} tools={tools} />
      <ExpressionField draft={draft} tools={tools} mistake={mistakeOf(tried)} />
      <Field label="The rule that the agent is told">
        {(id) => (
          <textarea
            id={id}
            rows={3}
            required
            placeholder="Say what is not allowed, and what to do instead."
            value={draft.fields.rule}
            onChange={({ target }) => draft.change({ rule: target.value })}
          />
        )}
      </Field>
      {draft.isRestored && (
        <div className="note plain line spread">
          This is the text that you did not save.
          <Button onClick={draft.discard}>Discard it</Button>
        </div>
      )}
      {error && (
        <p className="note bad" role="alert">
          <Prose text={error} />
        </p>
      )}
      {test && (
        <p className="line verdict-line">
          <Verdict test={test} />
          It stops {counted(test.failedRuns + test.passedRuns + test.unknownRuns, runNoun(test.isSample))},
          shown below.
        </p>
      )}
      <div className="line">
        <Button
          type="submit"
          look={test?.isWithinLimit === false ? undefined : 'primary'}
          disabled={!test || isBusy}
        >
          {test?.isWithinLimit === false ? `${verb} anyway` : verb}
        </Button>
        {lesson && !isLive && (
          <Button type="submit" value="keep" disabled={!test || isBusy}>
            Save without approving
          </Button>
        )}
      </div>
      <p className="muted small">Once it is approved, it runs in every attached agent. You can undo that.</p>
    </form>
  );
}
