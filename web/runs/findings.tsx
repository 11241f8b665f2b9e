import type { ReactNode } from 'react';
import type { RunView } from '../../src/browse/trajectories.js';
import type { Fault } from '../../src/core/taxonomy.js';
import type { Step } from '../../src/core/trial.js';
import { credit, percent } from '../format.js';
import { LearnButton } from '../learning/learn-button.js';
import { hrefOf } from '../location.js';
import { Badge, OutcomeBadge, outcomeOf } from '../parts/badge.js';
import { Button } from '../parts/controls.js';
import { Card } from '../parts/layout.js';
import { Clamped, Prose } from '../parts/text.js';
import { Call } from './call.js';
import { Reflections } from './reflections.js';
import { SubAgents } from './relatives.js';
import { showStep } from './transcript.js';

type Props = { run: RunView };

/** All that has been said of a run, beside its steps. */
export function Findings({ run }: Props): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls has to take the focus
    <section className="stack findings" aria-label="Findings" tabIndex={0}>
      {!run.verdict?.passed && <Faults run={run} />}
      <Verdicts run={run} />
      <SubAgents run={run} />
      <Reflections run={run} />
      <Exposures run={run} />
      <Reference run={run} />
    </section>
  );
}

function Faults({ run: { faults, diagnoses, verdict, trajectory } }: Props): ReactNode {
  return (
    <Card title={verdict?.passed === false ? 'What went wrong' : 'What may have gone wrong'} flush>
      {faults.length === 0 && (
        <div className="row">
          <div className="line spread">
            <span className="muted">
              {diagnoses.length === 0
                ? 'Not diagnosed yet.'
                : 'No fault was found. If you see one, label it.'}
            </span>
            {diagnoses.length === 0 && <LearnButton />}
          </div>
        </div>
      )}
      {faults.map((fault, at) => (
        <div key={at} className="row">
          <div className="line spread top">
            {fault.typeName ? (
              <a href={hrefOf(['types', fault.type])}>
                <Prose text={fault.typeName} />
              </a>
            ) : (
              <strong>No type fits</strong>
            )}
            <Button onClick={() => showStep(fault.step)}>Step {fault.step}</Button>
          </div>
          <Prose text={fault.reason} />
          <span className="muted small">
            {at === 0 ? 'Decisive, ' : 'Also, '}
            {credit(fault)}
          </span>
          <CheckLink fault={fault} steps={trajectory.steps} />
        </div>
      ))}
    </Card>
  );
}

/** Only where the step made one call, which is then the one at fault. */
function CheckLink({ fault, steps }: { fault: Fault; steps: readonly Step[] }): ReactNode {
  const [call, other] = steps.flatMap(({ index, calls = [] }) => (index === fault.step ? calls : []));
  if (!call || other) return null;
  return (
    <a className="small" href={hrefOf(['checks', 'new'], { tool: call.name, type: fault.type })}>
      Write a check for this call
    </a>
  );
}

function Exposures({ run: { exposures } }: Props): ReactNode {
  return (
    <Card title="Lessons that it saw" flush>
      {exposures.length === 0 && <p className="row muted">None.</p>}
      {exposures.map(({ lesson, version, shown, probability, text }) => (
        <div key={`${lesson} ${version}`} className="row">
          <a className="row-link" href={hrefOf(['lessons', lesson])}>
            <Prose text={text ?? lesson} />
          </a>
          <div className="line muted small">
            <Badge tone={shown ? 'accent' : 'plain'}>{shown ? 'shown' : 'withheld'}</Badge>
            Version {version}
            {probability > 0 && probability < 1 && `, with a ${percent(probability)} chance of being shown`}
          </div>
        </div>
      ))}
    </Card>
  );
}

function Reference({ run: { reference } }: Props): ReactNode {
  if (!reference) return null;
  const { calls, output, mentions = [] } = reference;
  return (
    <Card title="Reference" aside="One valid answer">
      {calls?.length === 0 && <p className="muted">No call is needed.</p>}
      {calls?.map((call, at) => (
        <Call key={at} call={call} />
      ))}
      {output !== undefined && <Clamped text={output} lines={8} />}
      {mentions.length > 0 && <p className="prose">Must say: {mentions.join(', ')}</p>}
    </Card>
  );
}

/** Listed only where they say more than the badge. */
function Verdicts({ run: { verdicts } }: Props): ReactNode {
  if (verdicts.length < 2 && !verdicts[0]?.feedback && !verdicts[0]?.constraints) return null;
  return (
    <Card title="Verdicts" aside={verdicts.length > 1 && 'Oldest first'} flush>
      {verdicts.map((verdict, at) => (
        <div key={at} className="row">
          <div className="line">
            <OutcomeBadge outcome={outcomeOf(verdict)} />
            <span className="muted small">
              {[verdict.judge, verdict.by, verdict.score !== undefined && `score ${verdict.score}`]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </div>
          {verdict.feedback && <Clamped text={verdict.feedback} lines={5} />}
          {Object.entries(verdict.constraints ?? {}).map(
            ([name, isMet]) =>
              !isMet && (
                <p key={name} className="reason prose">
                  Not met: {name}
                </p>
              ),
          )}
        </div>
      ))}
    </Card>
  );
}
