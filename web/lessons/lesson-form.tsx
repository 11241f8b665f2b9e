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
  const types = useStatus().types.map(({ id, name }) => [id, name] as const);
  async function save({ rule = '', type: aim, ...rest }: Record<string, string>): Promise<void> {
    const wording = { rule, ...rest, type: aim === (lesson?.type ?? '') ? undefined : aim };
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
      <p className="muted">
        {lesson
          ? 'Learning leaves your words alone. A proof of the old ones lapses.'
          : 'A lesson that you write starts active.'}
      </p>
    </FormDialog>
  );
}
