import type { ReactNode } from 'react';
import type { RunList } from '../../src/browse/trajectories.js';
import { useView } from '../api.js';
import { counted } from '../format.js';
import { ImportButton } from '../frame/importing.js';
import { useRowKeys } from '../keys.js';
import { hrefOf, type Query, queryText, usePlace } from '../location.js';
import { Header } from '../parts/layout.js';
import { RangePicker } from '../parts/range.js';
import { Empty, Loaded } from '../parts/states.js';
import { Filters, listQuery } from './filters.js';
import { useListPlace } from './list-place.js';
import { RunTable } from './run-table.js';

export function Runs(): ReactNode {
  const query = listQuery(usePlace().query);
  const view = useView('trajectories', { query, keeps: true });
  useRowKeys('run');
  useListPlace(queryText(query), view.data !== undefined);
  return (
    <>
      <Header title="Runs">
        <RangePicker />
        <ImportButton />
      </Header>
      <Filters query={query} list={view.data} />
      <Loaded view={view}>{(list) => <List list={list} query={query} />}</Loaded>
    </>
  );
}

type Props = { list: RunList; query: Query };

function List({ list, query }: Props): ReactNode {
  const { runs, next } = list;
  const pageAt = (before?: string): string => hrefOf(['runs'], { ...query, before });
  return (
    <>
      <Counts list={list} query={query} />
      {runs.length > 0 ? <RunTable list={list} query={query} /> : <NoRuns list={list} query={query} />}
      <div className="line end">
        {query.before && (
          <a className="button" href={pageAt()} onClick={() => scrollTo(0, 0)}>
            Newest
          </a>
        )}
        {next && (
          <a className="button" href={pageAt(next)} onClick={() => scrollTo(0, 0)}>
            Older
          </a>
        )}
      </div>
    </>
  );
}

const listOf = (of: string | undefined, query: Query): string =>
  hrefOf(['runs'], { ...query, of, before: undefined });

/** Sub-agents are no runs of their own, so they are counted and listed apart. */
function Counts({ list: { counts }, query }: Props): ReactNode {
  const isOfSubAgents = query.of === 'sub-agents';
  const said = (count: number, noun: string): string =>
    count > counts.most ? `Over ${counted(counts.most, noun)}` : counted(count, noun);
  const [runs, subAgents] = [said(counts.runs, 'run'), said(counts.subAgents, 'sub-agent')];
  return (
    <p className="run-counts line" aria-live="polite">
      {isOfSubAgents ? <a href={listOf(undefined, query)}>{runs}</a> : <strong>{runs}</strong>}
      {isOfSubAgents && <strong>{subAgents}</strong>}
      {!isOfSubAgents && counts.subAgents > 0 && <a href={listOf('sub-agents', query)}>{subAgents}</a>}
    </p>
  );
}

function NoRuns({ list: { counts }, query }: Props): ReactNode {
  const isOfSubAgents = query.of === 'sub-agents';
  const hasSubAgents = !isOfSubAgents && counts.subAgents > 0;
  return (
    <div className="card">
      {hasSubAgents || Object.values(query).some(Boolean) ? (
        <Empty title={isOfSubAgents ? 'No sub-agent fits' : 'No run fits'}>
          {query.search && !hasSubAgents && <p>A run must have every word, whole.</p>}
          {hasSubAgents ? (
            <a href={listOf('sub-agents', query)}>Show the sub-agents that fit</a>
          ) : (
            <a href={hrefOf(['runs'])}>Show all runs</a>
          )}
        </Empty>
      ) : (
        <Empty title="No runs yet">
          <p>Drop a trace file anywhere on this page.</p>
        </Empty>
      )}
    </div>
  );
}
