import { type ReactNode, useState } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import { send } from '../api.js';
import { standing } from '../format.js';
import { useStatus } from '../frame/context.js';
import { go, hrefOf } from '../location.js';
import { Field, Options } from '../parts/controls.js';
import { FormDialog } from '../parts/dialog.js';
import { tell } from '../parts/toast.js';

/** Edits a lesson, or with none writes a new one. */
export function LessonForm({
  lesson: given,
  type,
  onClose,
}: {
  lesson?: LessonView;
  type?: string;
  onClose(): void;
}): ReactNode {
  // The version is the one that was on the screen when the form opened, so an edit made meanwhile is not overwritten.
  const [lesson] = useState(given);
  async function save(form: Record<string, string>): Promise<void> {
    const wording = wordingIn(form, lesson);
    const { id, version, status, reason } = await (lesson
      ? send('patch /lessons/{id}', lesson.id, { ...wording, version: lesson.version })
      : send('post /lessons', undefined, wording));
    tell({
      text: `Saved as version ${version}. It is ${standing(status)}. ${reason ?? ''}`.trim(),
      isError: status === 'quarantined',
    });
    if (!lesson) go(hrefOf(['lessons', id]));
  }
  return (
    <FormDialog
      title={lesson ? 'Edit this lesson' : 'Write a lesson'}
      verb="Save"
      onClose={onClose}
      onSubmit={save}
    >
      <LessonFields lesson={lesson} type={type} />
      <p className="muted">
        {lesson
          ? 'Learning leaves your words alone. A proof of the old ones lapses, and so do cues that you leave unchanged.'
          : 'A lesson that you write starts active.'}
      </p>
    </FormDialog>
  );
}

/** A type or cues that were left as they stood are not sent. */
function wordingIn(
  { rule = '', when, example, type, cues = '', recalled }: Record<string, string>,
  lesson?: LessonView,
) {
  return {
    rule,
    when,
    example,
    type: type === (lesson?.type ?? '') ? undefined : type,
    cues: cues === cuesText(lesson) ? undefined : cues.split(','),
    always: recalled === 'always',
  };
}

const cuesText = (lesson?: LessonView): string => lesson?.cues?.join(', ') ?? '';

const recallChoices = [
  ['', 'Where a request fits'],
  ['always', 'Always'],
] as const;

function LessonFields({ lesson, type }: { lesson?: LessonView; type?: string }): ReactNode {
  const types = useStatus().types.map(({ id, name }) => [id, name] as const);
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
          <input id={id} name="cues" defaultValue={cuesText(lesson)} placeholder="refund, money back" />
        )}
      </Field>
    </>
  );
}
