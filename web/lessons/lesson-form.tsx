import type { ReactNode } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import type { Outcome } from '../acting/work.js';
import { quoted } from '../format.js';
import { useTypeChoices } from '../frame/context.js';
import { Field, Options } from '../parts/controls.js';
import { type Fields, FormDialog, useEditing } from '../parts/form.js';
import { newsOf, rewordLesson, writeLesson } from './changes.js';

export function NewLesson({ type }: { type?: string }): ReactNode {
  function save(fields: Fields): Promise<Outcome> {
    const { rule = '', ...wording } = wordingIn(fields);
    return writeLesson({ ...wording, rule });
  }
  return (
    <FormDialog title="Write a lesson" verb="Save" draft={`new lesson ${type}`} onSubmit={save}>
      <LessonFields type={type} />
      <p className="muted">A lesson that you write starts active.</p>
    </FormDialog>
  );
}

export function EditLesson({ lesson }: { lesson: LessonView }): ReactNode {
  const saving = useEditing(lesson, newsOf);
  return (
    <FormDialog
      title={`Edit ${quoted(lesson.rule)}`}
      verb="Save"
      draft={`lesson ${lesson.id}`}
      onSubmit={(_, changed) => saving((seen) => rewordLesson(seen, wordingIn(changed)))}
    >
      <LessonFields lesson={lesson} />
      <p className="muted">
        Learning leaves your words alone. A proof of the old ones lapses, and so do cues that you leave
        unchanged.
      </p>
    </FormDialog>
  );
}

/** A field that is not given is left as it stands. */
function wordingIn({ rule, when, example, type, cues, recalled }: Fields) {
  const always = recalled === undefined ? undefined : recalled === 'always';
  return { rule, when, example, type, cues: cues?.split(','), always };
}

const recallChoices = [
  ['', 'When a request fits'],
  ['always', 'Always'],
] as const;

function LessonFields({ lesson, type }: { lesson?: LessonView; type?: string }): ReactNode {
  const types = useTypeChoices();
  return (
    <>
      <Field label="When">
        {(id) => (
          <input
            id={id}
            name="when"
            defaultValue={lesson?.when}
            placeholder="asked for a refund"
            autoComplete="off"
          />
        )}
      </Field>
      <Field label="Rule">
        {(id) => <textarea id={id} name="rule" rows={3} required defaultValue={lesson?.rule} />}
      </Field>
      <Field label="Example">
        {(id) => <textarea id={id} name="example" rows={2} defaultValue={lesson?.example} />}
      </Field>
      <Field label="Aims at">
        {(id) => (
          <select id={id} name="type" defaultValue={lesson?.type ?? type}>
            <Options choices={[['', 'No type'], ...types]} />
          </select>
        )}
      </Field>
      <Field label="Recalled">
        {(id) => (
          <select id={id} name="recalled" defaultValue={lesson?.always ? 'always' : ''}>
            <Options choices={recallChoices} />
          </select>
        )}
      </Field>
      <Field label="Cues">
        {(id) => (
          <input
            id={id}
            name="cues"
            defaultValue={lesson?.cues?.join(', ')}
            placeholder="refund, money back"
          />
        )}
      </Field>
    </>
  );
}
