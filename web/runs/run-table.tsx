import { type ReactNode, useEffect, useState } from 'react';
import type { Excerpt } from '../../src/browse/search.js';
import type { RunList } from '../../src/browse/trajectories.js';
import { textTerms } from '../../src/browse/words.js';
import type { Listing } from '../../src/core/catalogue.js';
import { best } from '../../src/core/lists.js';
import { useView } from '../api.js';
import { moment, whole } from '../format.js';
import { useTypeName } from '../frame/context.js';
import { hrefOf, type Query } from '../location.js';
import { OutcomeBadge } from '../parts/badge.js';
import { Table } from '../parts/layout.js';
import { Marked, Sought } from '../parts/marked.js';
import { Prose } from '../parts/text.js';
import { listedName } from './names.js';

export function RunTable({ list, query }: { list: RunList; query: Query }): ReactNode {
  const { runs, terms } = list;
  const excerpts = useExcerpts(list);
  return (
    <Sought value={terms}>
      <div className="card runs">
        <Table label="Runs">
          <thead>
            <tr>
              <th>Outcome</th>
              <th className="wide">Run</th>
              <th className="wide optional">Fault</th>
              <th className="number optional">Steps</th>
              <th className="optional">Began</th>
            </tr>
          </thead>
          <tbody>
            {runs.map((run) => (
              <Row key={run.id} run={run} query={query} terms={terms} excerpt={excerpts[run.id]} />
            ))}
          </tbody>
        </Table>
      </div>
    </Sought>
  );
}

/** In milliseconds. Excerpts take reading the runs, so they wait for a pause in the typing. */
const pause = 250;

function useExcerpts({ runs, terms }: RunList): Partial<Record<string, Excerpt>> {
  const wanted = terms.join(' ');
  const [settled, setSettled] = useState(wanted);
  useEffect(() => {
    const timer = setTimeout(setSettled, pause, wanted);
    return () => clearTimeout(timer);
  }, [wanted]);
  // Asking for no run costs nothing.
  const ids = settled && settled === wanted ? runs.map(({ id }) => id).join(' ') : undefined;
  return useView('excerpts', { query: { ids, terms: ids && settled }, every: () => 0 }).data ?? {};
}

interface RowProps {
  run: Listing;
  query: Query;
  terms: readonly string[];
  excerpt?: Excerpt;
}

const countIn = (text: string | undefined, terms: readonly string[]): number =>
  textTerms(text ?? '').filter((term) => terms.includes(term)).length;

/** Its id and its file are given only where the search found it by them. */
function factsOf(run: Listing, terms: readonly string[]): string {
  const { id, project, model, tags, file } = run;
  const name = listedName(run);
  const byId = terms.find((term) => term.length >= 6 && id.startsWith(term) && !name.endsWith(term));
  return [name, byId, countIn(file, terms) > 0 && file, project, model, ...tags].filter(Boolean).join(' · ');
}

function Row({ run, query, terms, excerpt }: RowProps): ReactNode {
  const { id, request, faults } = run;
  const typeName = useTypeName();
  const named = faults.find(
    ({ type }) => terms.length > 0 && countIn(typeName(type), terms) === terms.length,
  );
  const sought = faults.find(({ type }) => type && type === query.type) ?? named;
  const fault = sought ?? best(faults, ({ type }) => countIn(typeName(type), terms));
  const found = named ? { step: named.step, text: `${typeName(named.type)}`.replaceAll('`', '') } : excerpt;
  return (
    <tr>
      <td>
        <OutcomeBadge outcome={run.outcome} judge={run.judge} />
      </td>
      <td className="wide">
        <a
          className="row-link clip"
          href={hrefOf(['runs', id], { ...query, step: sought?.step ?? excerpt?.step })}
        >
          <Marked text={request || listedName(run)} />
        </a>
        <span className="muted small clip">
          <Marked text={factsOf(run, terms)} />
        </span>
        {terms.length > 0 && <Found excerpt={found} />}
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

/** It takes its line before the text comes, so that no row moves under the pointer. */
function Found({ excerpt }: { excerpt?: Excerpt }): ReactNode {
  return (
    <span className="excerpt small clip">
      {excerpt && (
        <>
          <span className="muted">{excerpt.step === undefined ? 'Verdict' : `Step ${excerpt.step}`} </span>
          <Marked text={excerpt.text} />
        </>
      )}
    </span>
  );
}
