import { type ReactNode, useRef, useState } from 'react';
import type { ListedLesson } from '../../src/browse/lessons.js';
import { type LessonStatus, lessonStatuses } from '../../src/core/lesson.js';
import { snapshot, useView } from '../api.js';
import { compact, counted } from '../format.js';
import { useStatus } from '../frame/context.js';
import { LearnButton } from '../learning/learn-button.js';
import { go, hrefOf, replace, usePlace } from '../location.js';
import { Action, Filter, Search, Segments } from '../parts/controls.js';
import { openDialog } from '../parts/dialog.js';
import { Header } from '../parts/layout.js';
import { Split } from '../parts/split.js';
import { Empty, Loaded } from '../parts/states.js';
import { Prose } from '../parts/text.js';
import { LessonDetail } from './lesson.js';
import { NewLesson } from './lesson-form.js';
import { LessonBadges } from './lesson-rows.js';

const names: Record<LessonStatus | 'all', string> = {
  candidate: snapshot ? 'Candidates' : 'To review',
  active: 'Active',
  proven: 'Proven',
  quarantined: 'Quarantined',
  retired: 'Retired',
  all: 'All',
};

const kinds = [
  ['check', 'With a check'],
  ['advice', 'Advice only'],
] as const;

export function Lessons({ id }: { id?: string }): ReactNode {
  const counts = useStatus().lessons;
  // What others do later must not change the list under the reader.
  const [hadCandidates] = useState(Boolean(counts.candidate));
  const { query } = usePlace();
  const { search = '', kind, status = !id && hadCandidates ? 'candidate' : 'all' } = query;
  const tabs = lessonStatuses.filter((one) => counts[one] || one === status || one === 'candidate');
  const choices = [
    ...tabs.map(
      (one) =>
        [
          one,
          <>
            {names[one]} <span className="muted">{compact(counts[one] ?? 0)}</span>
          </>,
        ] as const,
    ),
    ['all', names.all] as const,
  ];
  return (
    <>
      <Header title="Lessons">
        <Action label="Write a lesson" shortcut="n" onAct={() => openDialog(<NewLesson />)} />
        <Action label="Write a check" shortcut="N" onAct={() => go(hrefOf(['checks', 'new']))} />
        {!snapshot && (
          <a className="button" href={hrefOf(['try'])}>
            Try a request
          </a>
        )}
      </Header>
      <search className="line">
        <Segments
          label="Status"
          value={status}
          choices={choices}
          onChange={(one) => replace(hrefOf(['lessons'], { status: one, search, kind }))}
        />
        <Filter
          label="Any kind"
          value={kind}
          choices={kinds}
          onChange={(one) => replace(hrefOf(['lessons'], { status, search, kind: one }))}
        />
        <Search
          label="Filter lessons"
          value={search}
          onChange={(text) => replace(hrefOf(['lessons'], { status, search: text, kind }))}
        />
      </search>
      <Loaded view={useView('lessons')}>
        {(all) => <Queue all={all} id={id} status={status} search={search} kind={kind} />}
      </Loaded>
    </>
  );
}

interface QueueProps {
  all: ListedLesson[];
  id?: string;
  status: string;
  search: string;
  kind?: string;
}

function Queue({ all, id, status, search, kind }: QueueProps): ReactNode {
  const total = Object.values(useStatus().lessons).reduce((sum, count) => sum + count, 0);
  const lessons = all.filter(
    (one) =>
      (status === 'all' || one.status === status) &&
      (!kind || kind === (one.check ? 'check' : 'advice')) &&
      `${one.id} ${one.text}`.toLowerCase().includes(search.toLowerCase()),
  );
  const first = useFirst(lessons, [id, status, search, kind].join(' '));
  const selected = id ?? first;
  const hrefFor = (lesson?: string): string => hrefOf(['lessons', lesson], { status, search, kind });
  const at = lessons.findIndex((one) => one.id === selected);
  /** Once a lesson has left this list, its neighbour is next. */
  const next = status === 'all' || at < 0 ? selected : (lessons[at + 1] ?? lessons[at - 1])?.id;
  const items = lessons.map((lesson) => ({
    id: lesson.id,
    href: hrefFor(lesson.id),
    content: <Item lesson={lesson} />,
  }));
  const isReviewed = status === 'candidate' && !search && !all.some((one) => one.status === status);
  const empty = (
    <NoLessons
      hasAny={all.length > 0}
      isReviewed={isReviewed}
      unfiltered={hrefOf(['lessons'], { status: search || kind ? status : 'all' })}
    />
  );
  return (
    <>
      {total > all.length + 1 && (
        <p className="note plain">
          <Prose
            text={`Of ${counted(total, 'lesson')}, these are the best founded. \`unrepeat lessons search\` reaches them all.`}
          />
        </p>
      )}
      <Split
        noun="lesson"
        items={items}
        selected={selected}
        isNamed={id !== undefined}
        back={hrefFor()}
        empty={empty}
      >
        {selected && (
          <LessonDetail key={selected} id={selected} here={hrefFor(selected)} onward={hrefFor(next)} />
        )}
      </Split>
    </>
  );
}

/** The lesson that was first when this list was opened. It stays on the screen, whatever others do to it. */
function useFirst(lessons: readonly ListedLesson[], list: string): string | undefined {
  const held = useRef<{ list?: string; id?: string }>({});
  if (held.current.list !== list || !held.current.id) held.current = { list, id: lessons[0]?.id };
  return held.current.id;
}

function NoLessons({
  hasAny,
  isReviewed,
  unfiltered,
}: {
  hasAny: boolean;
  isReviewed: boolean;
  unfiltered: string;
}): ReactNode {
  if (hasAny && isReviewed) return <Empty title="Nothing is left to review" />;
  if (hasAny)
    return (
      <Empty title="No lesson fits">
        <a href={unfiltered}>Clear the filters</a>
      </Empty>
    );
  return (
    <Empty title="No lessons yet">
      <p>
        Learning writes one for each failure type that it can explain.
        {!snapshot && ' You can also write your own.'}
      </p>
      <LearnButton look="primary" />
    </Empty>
  );
}

function Item({ lesson }: { lesson: ListedLesson }): ReactNode {
  return (
    <>
      <span className="clamp">
        <Prose text={lesson.text.replace(/\nExample: .*/s, '')} />
      </span>
      <span className="line">
        <LessonBadges lesson={lesson} />
        {lesson.tasks > 0 && <span className="muted small">from {counted(lesson.tasks, 'task')}</span>}
      </span>
    </>
  );
}
