import { type ReactNode, useState } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import { approved } from '../../src/core/lesson.js';
import { send } from '../api.js';
import { standing } from '../format.js';
import { replace } from '../location.js';
import { Action } from '../parts/controls.js';
import { useWork } from '../parts/toast.js';
import { LessonForm } from './lesson-form.js';

/** The lesson's own address, and where to go once it has been decided on. */
export type Ways = { here: string; onward: string };

/** Every change names the version on the screen, so nobody approves words that they have not read. */
export async function rollBack(
  { id, version }: Pick<LessonView, 'id' | 'version'>,
  to = version - 1,
): Promise<{ text: string }> {
  const { status } = await send('post /lessons/{id}/rollback', id, { version, to });
  return { text: `Rolled back to version ${to}. The lesson is ${standing(status)}.` };
}

export function LessonActions({ lesson, here, onward }: Ways & { lesson: LessonView }): ReactNode {
  const { id, version, status, pinned } = lesson;
  const [isEditing, setEditing] = useState(false);
  const [, start] = useWork();
  const decide = (next: 'active' | 'retired', text: string): void =>
    start(async () => {
      const changed = await send('patch /lessons/{id}', id, { status: next, version });
      replace(onward);
      return { text, undo: () => rollBack(changed).then(() => replace(here)) };
    });
  const pin = (): void =>
    start(async () => {
      await send('patch /lessons/{id}', id, { pinned: !pinned, version });
      replace(here);
      return { text: pinned ? 'Unpinned.' : 'Pinned. It is never withheld, and only a person retires it.' };
    });
  return (
    <>
      {!approved.includes(status) && (
        <Action
          label="Approve"
          shortcut="a"
          look="primary"
          onAct={() => decide('active', `Approved ${id}. Attached agents get it now.`)}
        />
      )}
      {status !== 'retired' && (
        <Action label="Retire" shortcut="r" onAct={() => decide('retired', `Retired ${id}.`)} />
      )}
      <Action label="Edit" shortcut="e" onAct={() => setEditing(true)} />
      <Action label={pinned ? 'Unpin' : 'Pin'} shortcut="p" onAct={pin} />
      {version > 1 && (
        <Action
          label="Roll back"
          shortcut="u"
          onAct={() => start(() => rollBack(lesson).finally(() => replace(here)))}
        />
      )}
      {isEditing && <LessonForm lesson={lesson} onClose={() => setEditing(false)} />}
    </>
  );
}
