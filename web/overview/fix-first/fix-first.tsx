import { type ReactNode, useState } from 'react';
import type { Overview } from '../../../src/browse/overview.js';
import { approved } from '../../../src/core/lesson.js';
import { Subject } from '../../acting/intent.js';
import { snapshot, useView } from '../../api.js';
import { useFindings } from '../../frame/context.js';
import { OtherProjectsNote } from '../../frame/projects.js';
import { hrefOf } from '../../location.js';
import { Badge } from '../../parts/badge.js';
import { useRange } from '../../parts/range.js';
import { Empty, Loaded } from '../../parts/states.js';
import { whyNoTypes } from '../../types/type-table.js';
import { type Group, groupsOf, type Item } from './groups.js';
import { FixItem } from './item.js';

const shownAtFirst = 3;

export function FixFirst({ overview }: { overview: Overview }): ReactNode {
  const range = useRange();
  const fixes = useView('fixes', { query: { range }, keeps: true });
  const lessons = useView('lessons');
  const findings = useFindings();
  return (
    <section className="stack fix-first" aria-label="What to fix first">
      <div className="line spread">
        <h2>What to fix first</h2>
        {overview.types.length > 0 && (
          <a className="small" href={hrefOf(['types'], { range })}>
            All failure types
          </a>
        )}
      </div>
      <OtherProjectsNote />
      <Loaded view={fixes}>
        {(types) => (
          <Loaded view={lessons}>
            {(all) => (
              <Groups
                groups={groupsOf(types, all, findings)}
                isWhole={findings !== undefined}
                overview={overview}
              />
            )}
          </Loaded>
        )}
      </Loaded>
    </section>
  );
}

const isTaught = ({ lessons }: Item): boolean => lessons.some(({ status }) => approved.includes(status));

/** What has an approved lesson is left out, unless the reader saw it here without one. */
function useOpen(groups: readonly Group[]): Group[] {
  const [seenOpen] = useState(() => new Set<string>());
  for (const item of groups.flatMap(({ items }) => items)) if (!isTaught(item)) seenOpen.add(item.key);
  return groups
    .map((group) => ({ ...group, items: group.items.filter(({ key }) => seenOpen.has(key)) }))
    .filter(({ items }) => items.length > 0);
}

interface GroupsProps {
  groups: Group[];
  /** The stumbles, the corrections and the back-tests have come. */
  isWhole: boolean;
  overview: Overview;
}

function Groups({ groups, isWhole, overview }: GroupsProps): ReactNode {
  const open = useOpen(groups);
  const hasNote = useFindings()?.hasOtherProjects;
  // Whatever comes, goes or changes here moves the buttons below it.
  const layout = open.map(({ items }) =>
    items.map(({ key, evidence, lessons }) => [
      key,
      evidence.version,
      lessons.map(({ id, version, test }) => [id, version, test?.failedRuns]),
    ]),
  );
  const isAllTaught = groups.some(({ items }) => items.length > 0);
  return (
    <Subject state={JSON.stringify([isWhole, hasNote, layout])}>
      {open.map((group) => (
        <FixGroup key={group.title} group={group} />
      ))}
      {!isWhole && (
        <p className="muted" role="status">
          Reading every run for stumbles and corrections…
        </p>
      )}
      {isWhole && open.length === 0 && (
        <div className="card">
          <Empty
            title={isAllTaught ? 'Everything found has an approved lesson' : 'Nothing to fix has been found'}
          >
            {!isAllTaught && <p>{whyNothing(overview)}</p>}
          </Empty>
        </div>
      )}
    </Subject>
  );
}

function whyNothing({ totals, types }: Overview): string {
  return totals.undiagnosed === 0 && types.some(({ count }) => count > 0)
    ? 'In the failures that are explained, the verdict or the user is at fault.'
    : whyNoTypes(totals);
}

function FixGroup({ group: { title, about, items, isOfAllTime } }: { group: Group }): ReactNode {
  const range = useRange();
  // A report may be printed, where nothing can be opened.
  const [isOpen, setOpen] = useState(Boolean(snapshot));
  const shown = isOpen ? items : items.slice(0, shownAtFirst);
  return (
    <section className="card" aria-label={title}>
      <div className="card-head">
        <div className="line">
          <h3>{title}</h3>
          {range && isOfAllTime && <Badge>All time, not the last {range}</Badge>}
        </div>
        <span className="muted small">{about}</span>
      </div>
      {shown.map((item) => (
        <FixItem key={item.key} item={item} />
      ))}
      {shown.length < items.length && (
        <button type="button" className="more rest" onClick={() => setOpen(true)}>
          Show {items.length - shown.length} more
        </button>
      )}
    </section>
  );
}
