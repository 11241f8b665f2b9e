import type { ReactNode } from 'react';
import type { Overview } from '../../src/browse/overview.js';
import { snapshot } from '../api.js';
import { day, moment, runName } from '../format.js';
import { useAnalysis, useTypeName } from '../frame/context.js';
import { hrefOf } from '../location.js';
import { Badge } from '../parts/badge.js';
import { Card } from '../parts/layout.js';
import { Prose } from '../parts/text.js';
import { courseOf } from '../types/course.js';

const mostChanges = 5;

export function News({ overview: { latestFailures } }: { overview: Overview }): ReactNode {
  const analysis = useAnalysis();
  const typeName = useTypeName();
  const changes = (analysis?.types ?? []).flatMap((type) => {
    const course = courseOf(type);
    return course ? { id: type.id, ...course } : [];
  });
  changes.sort((a, b) => a.rank - b.rank);
  return (
    <>
      {analysis?.since && (
        <Card title="What is new" aside={`Since ${day(analysis.since)}`} flush>
          {changes.length === 0 && (
            <p className="row muted">No type has come, gone, or changed by more than chance.</p>
          )}
          {changes.slice(0, mostChanges).map(({ id, tone, label, detail }) => (
            <div key={id} className="row">
              <div className="line spread top">
                <a className="row-link" href={hrefOf(['types', id])}>
                  <Prose text={typeName(id) ?? id} />
                </a>
                <Badge tone={tone}>{label}</Badge>
              </div>
              <span className="muted small">{detail}</span>
            </div>
          ))}
        </Card>
      )}
      {latestFailures.length > 0 && (
        <Card title="Latest failures" flush>
          {latestFailures.map(({ id, task, trial, at, request, faults: [fault] }) => (
            <div key={id} className="row">
              {snapshot ? (
                <span className="clip">{request}</span>
              ) : (
                <a className="row-link clip" href={hrefOf(['runs', id])}>
                  {request || runName(id, task, trial)}
                </a>
              )}
              <span className="muted small clip">
                {moment(at)} · <Prose text={typeName(fault?.type) ?? 'No type yet'} />
              </span>
            </div>
          ))}
        </Card>
      )}
    </>
  );
}
