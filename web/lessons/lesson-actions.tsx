import type { ReactNode } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import { approved, inUse } from '../../src/core/lesson.js';
import { go, hrefOf } from '../location.js';
import { Action } from '../parts/controls.js';
import { openDialog } from '../parts/dialog.js';
import { decide, rollBack, type Ways } from './changes.js';
import { EditLesson } from './lesson-form.js';

export function LessonActions({ lesson, ...ways }: Ways & { lesson: LessonView }): ReactNode {
  const { id, version, status, pinned, check } = lesson;
  const isApproved = approved.includes(status);
  return (
    <>
      {!isApproved && (
        <Action label="Approve" shortcut="a" look="primary" onAct={() => decide(lesson, 'approve', ways)} />
      )}
      {status !== 'retired' && (
        <Action label="Retire" shortcut="r" onAct={() => decide(lesson, 'retire', ways)} />
      )}
      <Action label="Edit" shortcut="e" onAct={() => openDialog(<EditLesson lesson={lesson} />)} />
      <Action
        label={check ? 'Edit the check' : 'Add a check'}
        shortcut="c"
        onAct={() => go(hrefOf(['checks', id]))}
      />
      {inUse.includes(status) && (
        <Action label="Test" shortcut="t" onAct={() => go(hrefOf(['proofs', id]))} />
      )}
      {pinned && <Action label="Unpin" shortcut="p" onAct={() => decide(lesson, 'unpin', ways)} />}
      {!pinned && inUse.includes(status) && (
        <Action
          label={isApproved ? 'Pin' : 'Approve and pin'}
          shortcut="p"
          onAct={() => decide(lesson, isApproved ? 'pin' : 'approve and pin', ways)}
        />
      )}
      {version > 1 && <Action label="Roll back" shortcut="u" onAct={() => rollBack(lesson)} />}
    </>
  );
}
