import type { ReactNode } from 'react';
import type { RunList } from '../../src/browse/trajectories.js';
import type { Listing } from '../../src/core/catalogue.js';
import { useView } from '../api.js';
import { moment, runName, whole } from '../format.js';
import { useTypeName } from '../frame/context.js';
import { ImportButton } from '../frame/importing.js';
import { useRowKeys } from '../keys.js';
import { hrefOf, type Query, usePlace } from '../location.js';
import { OutcomeBadge } from '../parts/badge.js';
import { Header, Table } from '../parts/layout.js';
import { RangePicker } from '../parts/range.js';
import { Empty, Loaded } from '../parts/states.js';
import { Prose } from '../parts/text.js';
import { Filters, listQuery } from './filters.js';

export function Runs(): ReactNode {
  const query = listQuery(usePlace().query);
  const view = useView('trajectories', { query, keeps: true });
  useRowKeys('run');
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

function List({ list: { runs, next }, query }: { list: RunList; query: Query }): ReactNode {
  const pageAt = (before?: string): string => hrefOf(['runs'], { ...query, before });
  if (runs.length === 0) return <NoRuns query={query} />;
  return (
    <>
      <div className="card runs">
        <Table label="Runs">
          <thead>
            <tr>
              <th>Outcome</th>
              <th className="wide">Run</th>
              <th className="wide optional">Decisive fault</th>
              <th className="number optional">Steps</th>
              <th className="optional">Began</th>
            </tr>
          </thead>
          <tbody>
            {runs.map((run) => (
              <Row key={run.id} run={run} query={query} />
            ))}
          </tbody>
        </Table>
      </div>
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

function NoRuns({ query }: { query: Query }): ReactNode {
  return (
    <div className="card">
      {Object.values(query).some(Boolean) ? (
        <Empty title="No run fits">
          <p>A run must have every word, whole.</p>
          <a href={hrefOf(['runs'])}>Show all runs</a>
        </Empty>
      ) : (
        <Empty title="No runs yet">
          <p>Drop a trace file anywhere on this page.</p>
        </Empty>
      )}
    </div>
  );
}

function Row({ run, query }: { run: Listing; query: Query }): ReactNode {
  const { id, task, trial, model, request, faults } = run;
  const [fault] = faults;
  const typeName = useTypeName();
  const step = faults.find(({ type }) => type && type === query.type)?.step;
  return (
    <tr>
      <td>
        <OutcomeBadge outcome={run.outcome} judge={run.judge} />
      </td>
      <td className="wide">
        <a className="row-link clip" href={hrefOf(['runs', id], { ...query, step })}>
          {request || runName(id, task, trial)}
        </a>
        <span className="muted small clip">
          {[runName(id, task, trial), model, ...run.tags].filter(Boolean).join(' · ')}
        </span>
      </td>
      <td className="wide optional">
        {fault && (
          <>
            <span className="clip">
              <Prose text={typeName(fault.type) ?? 'No type fits'} />
            </span>
            <span className="muted small">
              Step {fault.step}
              {faults.length > 1 && `, and ${faults.length - 1} more`}
            </span>
          </>
        )}
      </td>
      <td className="number optional muted">{whole(run.steps)}</td>
      <td className="optional muted">
        <time dateTime={run.at} title={run.at}>
          {moment(run.at)}
        </time>
      </td>
    </tr>
  );
}
