import type { ReactNode } from 'react';
import { useView } from '../api.js';
import { useRowKeys } from '../keys.js';
import { setQuery, usePlace } from '../location.js';
import { Search } from '../parts/controls.js';
import { Header } from '../parts/layout.js';
import { RangePicker, useRange } from '../parts/range.js';
import { Empty, Loaded } from '../parts/states.js';
import { TypeTable } from './type-table.js';

export function Types(): ReactNode {
  const view = useView('overview', { query: { range: useRange() }, keeps: true });
  const { search = '' } = usePlace().query;
  useRowKeys('type');
  return (
    <>
      <Header
        title="Failure types"
        about="Recurring kinds of mistake. A run counts once for each type that it has."
      >
        <Search label="Filter types" value={search} onChange={(text) => setQuery({ search: text })} />
        <RangePicker />
      </Header>
      <Loaded view={view}>
        {(overview) => {
          const types = overview.types.filter(({ name, definition }) =>
            `${name} ${definition}`.toLowerCase().includes(search.toLowerCase()),
          );
          return (
            <div className="card">
              {search && types.length === 0 ? (
                <Empty title="No type has those words" />
              ) : (
                <TypeTable overview={overview} types={types} />
              )}
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
