import type { ReactNode } from 'react';
import type { TypeView } from '../../src/browse/failure-type.js';
import { Subject } from '../acting/intent.js';
import { snapshot, useView } from '../api.js';
import { counted } from '../format.js';
import { analysisOf, useAnalysis } from '../frame/context.js';
import { useRowKeys } from '../keys.js';
import { LessonRows } from '../lessons/lesson-rows.js';
import { hrefOf } from '../location.js';
import { Badge } from '../parts/badge.js';
import { Card, Header } from '../parts/layout.js';
import { RangePicker, useRange } from '../parts/range.js';
import { RateChart } from '../parts/rate-chart.js';
import { Sightings } from '../parts/sightings.js';
import { Loaded } from '../parts/states.js';
import { Prose } from '../parts/text.js';
import { Chain } from './chain.js';
import { momentsOf, noTrend } from './course.js';
import { FixCard } from './fix.js';
import { TypeActions } from './type-actions.js';

export function TypePage({ id }: { id: string }): ReactNode {
  const view = useView('types/{id}', { id, query: { range: useRange() }, keeps: true });
  return (
    <Loaded view={view} keys="empn">
      {(type) => <Type type={type} />}
    </Loaded>
  );
}

function Type({ type }: { type: TypeView }): ReactNode {
  const { id, name, definition, pinned, blame, merged, examples } = type;
  useRowKeys('row');
  const badges = [
    pinned && 'pinned',
    blame && `the ${blame}'s fault`,
    type.author === 'model' && 'named by a model',
  ];
  return (
    <>
      <Header
        title={name}
        parent={{ href: hrefOf(['types'], { range: useRange() }), label: 'Failure types' }}
        badges={badges.map((text) => text && <Badge key={text}>{text}</Badge>)}
        about={
          <Prose text={`${definition}${merged.length > 0 ? ` It includes: ${merged.join('; ')}.` : ''}`} />
        }
      >
        <Subject state={`${id} ${pinned}`}>
          <TypeActions type={type} />
        </Subject>
      </Header>
      <Chain type={type} />
      <div className="columns even">
        <Card title="Examples" flush aside={!snapshot && <ListLinks type={type} />}>
          {examples.length === 0 && <p className="row muted">No run here has this type.</p>}
          <Sightings sightings={examples} />
        </Card>
        <div className="stack first">
          {type.fix && <FixCard fix={type.fix} />}
          <Rate type={type} />
          <Lessons type={type} />
        </div>
      </div>
    </>
  );
}

/** Each leads to just the runs that it counts. */
function ListLinks({ type: { id, count, suspected, subAgents } }: { type: TypeView }): ReactNode {
  const range = useRange();
  const listOf = (outcome: string): string => hrefOf(['runs'], { type: id, outcome, range });
  return (
    <span className="line">
      {count > 0 && <a href={listOf('failed')}>{counted(count, 'failed run')}</a>}
      {suspected > 0 && <a href={listOf('unknown')}>{counted(suspected, 'suspected run')}</a>}
      {subAgents > 0 && (
        <a href={hrefOf(['runs'], { type: id, of: 'sub-agents', range })}>
          {counted(subAgents, 'sub-agent')}
        </a>
      )}
    </span>
  );
}

function Lessons({ type: { lessons, blame } }: { type: TypeView }): ReactNode {
  const invitation = (
    <>
      None yet. Write one, or{' '}
      <a className="underlined" href={hrefOf(['learn'])}>
        learn with a model
      </a>
      .
    </>
  );
  const none = snapshot ? 'It has none.' : invitation;
  return (
    <Card title="Lessons" flush>
      {lessons.length === 0 && (
        <p className="row muted">
          {blame ? 'The agent is not at fault, so there is nothing to teach it.' : none}
        </p>
      )}
      <LessonRows lessons={lessons} />
    </Card>
  );
}

function Rate({ type: { id, periods, rates, grain, hasTrend } }: { type: TypeView }): ReactNode {
  const moments = momentsOf(analysisOf(useAnalysis(), id)?.events);
  const range = useRange();
  const points = periods.flatMap(({ start, passed, failed, unknown, undiagnosed }, at) => {
    const rate = rates[at];
    const note = `of ${counted(passed + failed + unknown, 'run')}${undiagnosed > 0 ? ', not all diagnosed' : ''}`;
    return rate == null ? [] : { start, rate, note };
  });
  const isDrawn = hasTrend && points.length > 1;
  return (
    <Card title="Share of runs" aside={(range || isDrawn) && <RangePicker />}>
      {isDrawn ? (
        <RateChart
          name="The share of runs with this type"
          grain={grain}
          points={points}
          moments={moments}
          colour="var(--bad)"
        />
      ) : (
        <p className="muted">{points.length === 0 ? 'No diagnosed run lies in this range.' : noTrend}</p>
      )}
    </Card>
  );
}
