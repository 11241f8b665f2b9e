import type { ReactNode } from 'react';
import type { RunList, RunQuery } from '../../src/browse/trajectories.js';
import { useStatus } from '../frame/context.js';
import { type Query, setQuery } from '../location.js';
import { type Choices, Filter, Search, Segments } from '../parts/controls.js';

const keys: (keyof RunQuery)[] = [
  'search',
  'outcome',
  'type',
  'state',
  'judge',
  'model',
  'tag',
  'project',
  'of',
  'range',
  'before',
];

/** The part of an address that picks a page of runs. A run's own address keeps it, to lead on to the next. */
export const listQuery = (query: Query): Query => Object.fromEntries(keys.map((key) => [key, query[key]]));

const outcomes: Choices = [
  ['', 'All'],
  ['failed', 'Failed'],
  ['passed', 'Passed'],
  ['unknown', 'No verdict'],
];
const states: Choices = [
  ['undiagnosed', 'Not yet diagnosed'],
  ['unexplained', 'Fits no type'],
];
const judges: Choices = [
  ['person', 'A person'],
  ['model', 'A model'],
  ['oracle', 'An oracle'],
  ['tool', 'A tool'],
];

export function Filters({ query, list }: { query: Query; list?: RunList }): ReactNode {
  const bound = (key: keyof RunQuery) => ({
    value: query[key] ?? '',
    onChange: (value: string): void => setQuery({ [key]: value, before: undefined }),
  });
  const named = (names: readonly string[] = []): Choices => names.map((name) => [name, name]);
  const filters: [keyof RunQuery, string, Choices][] = [
    ['type', 'Type', useStatus().types.map(({ id, name }) => [id, name])],
    ['state', 'Diagnosis', states],
    ['judge', 'Judge', judges],
    // With one project, there is nothing to choose.
    ['project', 'Project', named(list && list.projects.length > 1 ? list.projects : [])],
    ['model', 'Model', named(list?.models)],
    ['tag', 'Tag', named(list?.tags)],
  ];
  return (
    <search className="line">
      <Search label="Search text, task, id, file or type" {...bound('search')} />
      <Segments label="Outcome" choices={outcomes} {...bound('outcome')} />
      {filters.map(
        ([key, label, choices]) =>
          (choices.length > 0 || query[key]) && (
            <Filter key={key} label={label} choices={choices} {...bound(key)} />
          ),
      )}
    </search>
  );
}
