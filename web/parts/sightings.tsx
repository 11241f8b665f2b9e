import type { ReactNode } from 'react';
import type { Sighting } from '../../src/browse/sightings.js';
import { snapshot } from '../api.js';
import { credit, runName } from '../format.js';
import { hrefOf } from '../location.js';
import { JsonText } from './json.js';
import { Quotes } from './quotes.js';
import { Prose } from './text.js';

export function Sightings({ sightings }: { sightings: readonly Sighting[] }): ReactNode {
  return sightings.map(
    (
      { trajectory, step, task, trial, request, said, calls, reason, quotes, author, carriedFrom, foundBy },
      at,
    ) => {
      const name = `${runName(trajectory, task, trial)} · step ${step}`;
      return (
        <article key={at} className="row sighting">
          <div className="line spread">
            {snapshot ? (
              <strong>{name}</strong>
            ) : (
              <a className="row-link" href={hrefOf(['runs', trajectory], { step })}>
                {name}
              </a>
            )}
            {author && <span className="muted small">{credit({ author, carriedFrom, foundBy })}</span>}
          </div>
          <p className="muted prose">{request}</p>
          {said && calls.length === 0 && <blockquote className="prose">{said}</blockquote>}
          {calls.map((call, place) => (
            <div key={place} className="code prose">
              <JsonText text={call} />
            </div>
          ))}
          {reason && (
            <p className="reason">
              <Prose text={reason} />
            </p>
          )}
          <Quotes trajectory={trajectory} quotes={quotes} />
        </article>
      );
    },
  );
}
