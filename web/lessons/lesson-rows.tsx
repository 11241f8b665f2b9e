import type { ReactNode } from 'react';
import type { ListedLesson } from '../../src/browse/lessons.js';
import { credit } from '../format.js';
import { hrefOf } from '../location.js';
import { Badge, StatusBadge } from '../parts/badge.js';
import { Prose } from '../parts/text.js';
import { decisions } from './effect.js';

type Shown = Pick<ListedLesson, 'id' | 'text' | 'status' | 'author' | 'pinned' | 'proof' | 'check'>;

export function LessonRows({ lessons }: { lessons: readonly Shown[] }): ReactNode {
  return lessons.map((lesson) => (
    <div key={lesson.id} className="row">
      <a className="row-link plain-weight" href={hrefOf(['lessons', lesson.id])}>
        <Prose text={lesson.text} />
      </a>
      <div className="line">
        <LessonBadges lesson={lesson} />
        <span className="muted small">{credit(lesson)}</span>
      </div>
    </div>
  ));
}

export function LessonBadges({
  lesson: { status, pinned, proof, check },
}: {
  lesson: Omit<Shown, 'id' | 'text' | 'author'>;
}): ReactNode {
  return (
    <>
      <StatusBadge status={status} />
      {pinned && <Badge>pinned</Badge>}
      {check && <Badge>check</Badge>}
      {proof && <Badge tone={decisions[proof.decision].tone}>{decisions[proof.decision].label}</Badge>}
      {proof && proof.stale.length > 0 && <Badge tone="warn">stale</Badge>}
    </>
  );
}
