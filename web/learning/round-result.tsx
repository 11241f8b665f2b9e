import type { ReactNode } from 'react';
import type { RoundSummary } from '../../src/browse/round.js';
import { counted, whole } from '../format.js';
import { hrefOf } from '../location.js';
import { KeyFigures } from '../parts/layout.js';
import { Bar } from '../parts/meters.js';
import { Prose } from '../parts/text.js';

export function RoundResult({ result, model }: { result: RoundSummary; model: string }): ReactNode {
  const { runs, failures, diagnosed, added, addedChecks, types, withdrawn, rejected } = result;
  const figures = {
    'Failures explained': failures > 0 && `${whole(diagnosed)} of ${whole(failures)}`,
    'Runs examined': failures === 0 && whole(runs),
    'New lessons': whole(added),
    'With a check': whole(addedChecks),
  };
  const largest = Math.max(...types.map((type) => type.runs));
  const notes = notesOn(result, model).filter(Boolean).join(' ');
  return (
    <>
      <KeyFigures figures={figures} />
      {types.length > 0 && (
        <ul className="found-types" aria-label="The largest failure types">
          {types.map(({ id, name, runs }) => (
            <li key={id}>
              <a href={hrefOf(['types', id])}>
                <Prose text={name} />
              </a>
              <Bar share={runs / largest} tone="accent" />
              <span className="muted number">{counted(runs, 'run')}</span>
            </li>
          ))}
        </ul>
      )}
      {notes && <p className="muted">{notes}</p>}
      {withdrawn.length > 0 && (
        <p className="line">
          Retired {counted(withdrawn.length, 'candidate')} that nothing supports any more:
          {withdrawn.map((id) => (
            <a key={id} href={hrefOf(['lessons', id])}>
              {id}
            </a>
          ))}
        </p>
      )}
      {rejected.count > 0 && (
        <details>
          <summary className="muted">
            {whole(rejected.count)} of the model's answers could not be used
          </summary>
          <ul className="stack tight">
            {rejected.reasons.map((reason, at) => (
              <li key={at} className="muted small">
                <Prose text={reason} />
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

function notesOn(
  { failures, diagnosed, unknown, unread, read, judged, updated }: RoundSummary,
  model: string,
) {
  const isByCode = model === 'none';
  return [
    read > 0 &&
      `The model read ${counted(read, 'run')}${judged > 0 ? `, and gave its opinion on ${whole(judged)} that had no verdict` : ''}.`,
    !isByCode &&
      unread > 0 &&
      `${counted(unread, 'failure is', 'failures are')} still unread, and another round reads more.`,
    isByCode &&
      diagnosed < failures &&
      `Code could not explain ${counted(failures - diagnosed, 'failure')}. That takes a model, or your own label.`,
    isByCode &&
      unknown > 0 &&
      `${counted(unknown, 'run has', 'runs have')} no verdict, so code saw only their failed calls and repeated mistakes.`,
    updated > 0 && `It updated ${counted(updated, 'lesson')} that nobody had approved.`,
  ];
}
