import type { ReactNode } from 'react';
import type { Overview, TypeRow } from '../../src/browse/overview.js';
import type { LessonStatus } from '../../src/core/lesson.js';
import { counted, whole } from '../format.js';
import { analysisOf, useAnalysis } from '../frame/context.js';
import { hrefOf } from '../location.js';
import { Badge, StatusBadge } from '../parts/badge.js';
import { Table } from '../parts/layout.js';
import { Bar, Sparkline } from '../parts/meters.js';
import { useRange } from '../parts/range.js';
import { Empty } from '../parts/states.js';
import { Prose } from '../parts/text.js';
import { courseOf } from './course.js';

/** That of the lesson that has come furthest. */
export const furthest = (lessons: TypeRow['lessons']): LessonStatus | undefined =>
  (['proven', 'active', 'candidate'] as const).find((status) => lessons.some((one) => one.status === status));

interface TableProps {
  overview: Overview;
  types: readonly TypeRow[];
}

export function TypeTable({ overview: { hasTrend, totals }, types }: TableProps): ReactNode {
  if (types.length === 0)
    return (
      <Empty title="No failure types">
        <p>{whyNoTypes(totals)}</p>
      </Empty>
    );
  const most = Math.max(1, ...types.map(({ count }) => count));
  return (
    <Table label="Failure types">
      <thead>
        <tr>
          <th className="wide">Type</th>
          <th>Failed runs</th>
          {hasTrend && <th className="optional">Trend</th>}
          <th className="optional">Lesson</th>
        </tr>
      </thead>
      <tbody>
        {types.map((type) => (
          <Row key={type.id} type={type} most={most} hasTrend={hasTrend} />
        ))}
      </tbody>
    </Table>
  );
}

export function whyNoTypes({ passed, failed, unknown, undiagnosed }: Overview['totals']): string {
  if (undiagnosed > 0)
    return `Learning finds the types, and has yet to diagnose ${counted(undiagnosed, 'failure')}.`;
  if (failed > 0) return `No type fits the ${counted(failed, 'failure')} here.`;
  if (unknown > 0)
    return `${counted(unknown, 'run')} with no verdict may still have faults. Learning looks for them.`;
  return passed > 0 ? 'Every run here passed.' : 'There are no runs here.';
}

interface RowProps {
  type: TypeRow;
  most: number;
  hasTrend: boolean;
}

function Row({ type, most, hasTrend }: RowProps): ReactNode {
  const { id, name, count, suspected, subAgents, rates, blame, pinned } = type;
  const course = courseOf(analysisOf(useAnalysis(), id));
  const status = furthest(type.lessons);
  return (
    <tr>
      <td className="wide">
        <div className="line">
          <a className="row-link" href={hrefOf(['types', id], { range: useRange() })}>
            <Prose text={name} />
          </a>
          {course && <Badge tone={course.tone}>{course.label}</Badge>}
          {pinned && <Badge>pinned</Badge>}
        </div>
        <p className="muted small">
          <Prose text={type.definition} />
        </p>
      </td>
      <td>
        <span className="measure">
          <b>{whole(count)}</b>
          <Bar share={count / most} tone={blame ? 'plain' : 'bad'} />
        </span>
        {suspected > 0 && <span className="muted small">and {whole(suspected)} suspected</span>}
        {subAgents > 0 && <div className="muted small">and {counted(subAgents, 'sub-agent')}</div>}
      </td>
      {hasTrend && (
        <td className="optional">
          <Sparkline rates={rates} />
        </td>
      )}
      <td className="optional">
        {status ? (
          <StatusBadge status={status} />
        ) : (
          <span className="muted small">{blame ? `the ${blame}'s fault` : 'none'}</span>
        )}
      </td>
    </tr>
  );
}
