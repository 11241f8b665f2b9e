import type { ReactNode } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import { approved } from '../../src/core/lesson.js';
import { conditionText } from '../../src/platform/language/lesson-words.js';
import { readView, snapshot } from '../api.js';
import { quoted } from '../format.js';
import { hrefOf } from '../location.js';
import { Badge } from '../parts/badge.js';
import { Button, Field, Options } from '../parts/controls.js';
import { openDialog } from '../parts/dialog.js';
import { type Fields, FormDialog, useEditing } from '../parts/form.js';
import { Card } from '../parts/layout.js';
import { Prose } from '../parts/text.js';
import { rewordLesson } from './changes.js';

type Props = { lesson: LessonView };

export function RecallCard({ lesson }: Props): ReactNode {
  const { always, waitsForCheck, cues = [], status, evidence } = lesson;
  const candidates = status === 'candidate' ? 'yes' : undefined;
  return (
    <Card title="When it is recalled">
      <p>
        <Prose text={ruleOf(lesson)} />
      </p>
      {!always && !waitsForCheck && cues.length > 0 && (
        <ul className="line" aria-label="Cues">
          {cues.map((cue, at) => (
            <li key={at}>
              <Badge tone="accent">{cue}</Badge>
            </li>
          ))}
        </ul>
      )}
      {notesOn(lesson).map((note) => (
        <p key={note} className="muted">
          <Prose text={note} />
        </p>
      ))}
      {!snapshot && (
        <div className="line">
          <Button onClick={() => openDialog(<ChangeRecall lesson={lesson} />)}>Change when</Button>
          <a className="button" href={hrefOf(['try'], { request: evidence[0]?.request, candidates })}>
            Try a request
          </a>
        </div>
      )}
    </Card>
  );
}

function ruleOf({ always, waitsForCheck, check, cues = [] }: LessonView): string {
  if (waitsForCheck)
    return `When its check stops ${check?.tool ? `a call of \`${check.tool}\`` : 'a reply'}. Until then it costs no tokens.`;
  if (always) return 'With every request.';
  return cues.length > 0
    ? 'When a request has all the words of one of these cues, in any form and order.'
    : 'When a request shares a word with it, since it has no cues. Common words do not count.';
}

function notesOn({ condition, afterError, status }: LessonView): string[] {
  return [
    condition && `It is left out where code can tell that this is false: ${conditionText(condition)}.`,
    afterError && `A coding agent's hook also gives it after the error “${afterError.says}”.`,
    status === 'candidate' && 'As a candidate, it reaches only an agent that is set to get candidates.',
    status !== 'candidate' && !approved.includes(status) && `No agent gets it while it is ${status}.`,
  ].flatMap((note) => note || []);
}

const choices = [
  ['', 'When a request fits'],
  ['always', 'With every request'],
] as const;

function ChangeRecall({ lesson }: Props): ReactNode {
  const saving = useEditing(lesson, async (seen) => {
    const now = await readView('lessons/{id}', lesson.id);
    const cues = now.cues?.length ? ` Its cues are: ${now.cues.join(', ')}.` : '';
    const news = `Meanwhile it has become version ${now.version}, which reads: “${now.text}”${cues}`;
    return now.version === seen.version ? undefined : { now, news };
  });
  const save = (_: Fields, { recalled, cues }: Fields) =>
    saving((seen) =>
      rewordLesson(seen, {
        always: recalled === undefined ? undefined : recalled === 'always',
        cues: cues?.split('\n'),
      }),
    );
  return (
    <FormDialog
      title={`When to recall ${quoted(lesson.rule)}`}
      verb="Save"
      draft={`recall ${lesson.id}`}
      onSubmit={save}
    >
      <Field label="Recalled">
        {(id) => (
          <select id={id} name="recalled" defaultValue={lesson.always ? 'always' : ''}>
            <Options choices={choices} />
          </select>
        )}
      </Field>
      <Field label="Cues, one a line">
        {(id) => <textarea id={id} name="cues" rows={6} defaultValue={lesson.cues?.join('\n')} />}
      </Field>
      <p className="muted">
        A request fits when it has all the words of one cue. With no cues, any word that it shares with the
        lesson will do. Learning leaves a lesson alone once you have changed it.
        {lesson.check &&
          !lesson.condition &&
          !lesson.order &&
          ' Once saved, this one waits for its check to stop a call, unless it is recalled with every request.'}
      </p>
    </FormDialog>
  );
}
