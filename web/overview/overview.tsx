import type { ReactNode } from 'react';
import type { Overview } from '../../src/browse/overview.js';
import { snapshot, useView } from '../api.js';
import { useStatus } from '../frame/context.js';
import { ImportButton } from '../frame/importing.js';
import { useRowKeys } from '../keys.js';
import { LearnButton } from '../learning/learn-button.js';
import { ToSettleNote } from '../learning/settle.js';
import { hrefOf } from '../location.js';
import { Card, Header } from '../parts/layout.js';
import { RangePicker, useRange } from '../parts/range.js';
import { Loaded } from '../parts/states.js';
import { isSeen, TypeTable } from '../types/type-table.js';
import { Awaiting } from './awaiting.js';
import { Figures } from './figures.js';
import { HeldCalls } from './held-calls.js';
import { News } from './news.js';
import { PassRate } from './pass-rate.js';
import { Welcome } from './welcome.js';

const mostTypes = 8;

export function OverviewPage(): ReactNode {
  const { runs, backlog } = useStatus();
  const view = useView('overview', { query: { range: useRange() }, keeps: true });
  const isEmpty = runs.passed + runs.failed + runs.unknown + backlog === 0;
  if (isEmpty) return <Welcome />;
  return (
    <>
      <Header title="Overview">
        <RangePicker />
        <ImportButton />
        <LearnButton look={runs.undiagnosed > 0 ? 'primary' : undefined} />
      </Header>
      {!snapshot && <HeldCalls />}
      {!snapshot && <ToSettleNote />}
      <Loaded view={view}>{(overview) => <Panels overview={overview} />}</Loaded>
    </>
  );
}

function Panels({ overview }: { overview: Overview }): ReactNode {
  const range = useRange();
  const types = overview.types.filter(isSeen);
  useRowKeys('row');
  return (
    <>
      <Figures overview={overview} />
      <div className="columns">
        <div className="stack">
          <PassRate overview={overview} />
          <Card
            title="Failure types"
            flush
            aside={types.length > mostTypes && <a href={hrefOf(['types'], { range })}>All {types.length}</a>}
          >
            <TypeTable overview={overview} types={types.slice(0, mostTypes)} />
          </Card>
        </div>
        <div className="stack">
          <Awaiting />
          <News overview={overview} />
        </div>
      </div>
    </>
  );
}
