import type { ReactNode } from 'react';
import type { Overview } from '../../src/browse/overview.js';
import type { Status } from '../../src/browse/status.js';
import { snapshot, useView } from '../api.js';
import { useStatus } from '../frame/context.js';
import { ImportButton } from '../frame/importing.js';
import { useRowKeys } from '../keys.js';
import { LearnButton } from '../learning/learn-button.js';
import { ToSettleNote } from '../learning/settle.js';
import { Header } from '../parts/layout.js';
import { RangePicker, useRange } from '../parts/range.js';
import { Loaded } from '../parts/states.js';
import { Awaiting } from './awaiting.js';
import { CameBack } from './came-back.js';
import { Figures } from './figures.js';
import { FixFirst } from './fix-first/fix-first.js';
import { HeldCalls } from './held-calls.js';
import { News } from './news.js';
import { PassRate } from './pass-rate.js';
import { Welcome } from './welcome.js';

/** Failures wait for learning, or it has never found anything. */
const isUnlearned = ({ runs, types, lessons }: Status): boolean =>
  runs.undiagnosed > 0 || types.length + Object.keys(lessons).length === 0;

export function OverviewPage(): ReactNode {
  const status = useStatus();
  const { runs, backlog } = status;
  const range = useRange();
  const view = useView('overview', { query: { range }, keeps: true });
  const isEmpty = runs.passed + runs.failed + runs.unknown + runs.subAgents + backlog === 0;
  if (isEmpty) return <Welcome />;
  return (
    <>
      <Header title="Overview">
        {(range || view.data?.hasTrend) && <RangePicker />}
        <ImportButton />
        <LearnButton look={isUnlearned(status) ? 'primary' : undefined} />
      </Header>
      {!snapshot && <HeldCalls />}
      {!snapshot && <ToSettleNote />}
      <Loaded view={view}>{(overview) => <Panels overview={overview} />}</Loaded>
    </>
  );
}

function Panels({ overview }: { overview: Overview }): ReactNode {
  useRowKeys('row');
  return (
    <>
      <Figures overview={overview} />
      <FixFirst overview={overview} />
      <CameBack />
      {overview.hasTrend && <PassRate overview={overview} />}
      <div className="tiles top">
        <Awaiting />
        <News overview={overview} />
      </div>
    </>
  );
}
