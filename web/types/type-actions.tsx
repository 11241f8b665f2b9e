import { type ReactNode, useState } from 'react';
import type { TypeView } from '../../src/browse/failure-type.js';
import { send } from '../api.js';
import { useStatus } from '../frame/context.js';
import { LessonForm } from '../lessons/lesson-form.js';
import { hrefOf, replace } from '../location.js';
import { Action, Field, Options } from '../parts/controls.js';
import { FormDialog } from '../parts/dialog.js';
import { tell, useWork } from '../parts/toast.js';

type Props = { type: TypeView; onClose(): void };

export function TypeActions({ type }: { type: TypeView }): ReactNode {
  const [open, setOpen] = useState<'rename' | 'merge' | 'lesson'>();
  const [, start] = useWork();
  const close = (): void => setOpen(undefined);
  const pin = (): void =>
    start(async () => {
      const { pinned } = await send('patch /types/{id}', type.id, { pinned: !type.pinned });
      return { text: pinned ? 'Pinned. Its words stay, and every report has it.' : 'Unpinned.' };
    });
  return (
    <>
      <Action label="Rename" shortcut="e" onAct={() => setOpen('rename')} />
      <Action
        label="Merge"
        shortcut="m"
        disabled={useStatus().types.length < 2}
        onAct={() => setOpen('merge')}
      />
      <Action label={type.pinned ? 'Unpin' : 'Pin'} shortcut="p" onAct={pin} />
      <Action label="Write a lesson" shortcut="n" onAct={() => setOpen('lesson')} />
      {open === 'rename' && <Rename type={type} onClose={close} />}
      {open === 'merge' && <Merge type={type} onClose={close} />}
      {open === 'lesson' && <LessonForm type={type.id} onClose={close} />}
    </>
  );
}

function Rename({ type, onClose }: Props): ReactNode {
  return (
    <FormDialog
      title="Rename this type"
      verb="Save"
      onClose={onClose}
      onSubmit={(fields) => send('patch /types/{id}', type.id, fields)}
    >
      <Field label="Name">{(id) => <input id={id} name="name" required defaultValue={type.name} />}</Field>
      <Field label="Definition">
        {(id) => <textarea id={id} name="definition" rows={3} defaultValue={type.definition} />}
      </Field>
    </FormDialog>
  );
}

function Merge({ type, onClose }: Props): ReactNode {
  const others = useStatus().types.flatMap(({ id, name }) => (id === type.id ? [] : [[id, name] as const]));
  async function merge({ into = '' }: Record<string, string>): Promise<void> {
    const { id, name } = await send('post /types/{id}/merge', type.id, { into });
    tell({ text: `Merged into ${name}.` });
    replace(hrefOf(['types', id]));
  }
  return (
    <FormDialog title="Merge this type into another" verb="Merge" onClose={onClose} onSubmit={merge}>
      <Field label="Into">
        {(id) => (
          <select id={id} name="into" required>
            <Options choices={[['', 'Choose a type'], ...others]} />
          </select>
        )}
      </Field>
      <p className="muted">
        Its runs and lessons count as the other's from now on, and so do runs that arrive later.
      </p>
    </FormDialog>
  );
}
