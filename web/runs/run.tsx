import type { ReactNode } from 'react';
import type { RunView } from '../../src/browse/trajectories.js';
import { useView } from '../api.js';
import { compact, counted, runName } from '../format.js';
import { hrefOf, usePlace } from '../location.js';
import { OutcomeBadge, outcomeOf } from '../parts/badge.js';
import { Header } from '../parts/layout.js';
import { Loaded } from '../parts/states.js';
import { listQuery } from './filters.js';
import { Findings } from './findings.js';
import { Labelling } from './labelling.js';
import { type Around, Neighbours, Trials, useAround } from './neighbours.js';
import { SideBySide } from './side-by-side.js';
import { Transcript } from './transcript.js';
import { Tree } from './tree.js';

/** A run with a verdict is over, and may be long. */
const pace = (latest?: RunView): number => (latest?.verdict ? 0 : 5000);

export function RunPage({ id }: { id: string }): ReactNode {
  const around = useAround(id);
  return (
    <Loaded view={useView('trajectories/{id}', { id, every: pace })} keys="pfl">
      {(run) => <Run key={id} run={run} around={around} />}
    </Loaded>
  );
}

function Run({ run, around }: { run: RunView; around: Around }): ReactNode {
  const { query } = usePlace();
  const { id, source, trajectory, verdict, faults } = run;
  const step = /^\d+$/.test(query.step ?? '') ? Number(query.step) : faults[0]?.step;
  return (
    <>
      <div ref={sharingHeight} className="pinned stack">
        <Header
          title={runName(id, trajectory.task.id, source.trial)}
          parent={{ href: hrefOf(['runs'], listQuery(query)), label: 'Runs' }}
          badges={<OutcomeBadge outcome={outcomeOf(verdict)} judge={verdict?.judge} />}
          about={factsOf(run)}
        >
          <Labelling run={run} step={step} />
          <Neighbours {...around} />
        </Header>
        <Trials run={run} />
      </div>
      {query.beside ? (
        <Beside id={id} beside={query.beside} />
      ) : (
        <div className="columns">
          <div className="stack">
            <Tree nodes={trajectory.tree} />
            <Transcript run={run} selected={step} />
          </div>
          <Findings run={run} />
        </div>
      )}
    </>
  );
}

/** What sticks below the heading has to know its height, which depends on the title and the trials. */
function sharingHeight(heading: HTMLDivElement): () => void {
  const share = (): void => heading.parentElement?.style.setProperty('--pinned', `${heading.offsetHeight}px`);
  const observer = new ResizeObserver(share);
  observer.observe(heading);
  return () => observer.disconnect();
}

function Beside({ id, beside }: { id: string; beside: string }): ReactNode {
  const view = useView('trajectories/{id}/pair', { id, query: { beside }, every: () => 0 });
  const nameOf = (run: Pick<RunView, 'id' | 'trajectory' | 'source'>): string =>
    runName(run.id, run.trajectory.task.id, run.source.trial);
  return (
    <Loaded view={view}>
      {(pair) => <SideBySide pair={pair} names={[nameOf(pair.left), nameOf(pair.right)]} />}
    </Loaded>
  );
}

function factsOf({ id, source, trajectory: { steps, model, usage, ending, tags = [] } }: RunView): string {
  const tokens = usage && `${compact(usage.inputTokens + usage.outputTokens)} tokens`;
  const facts = [counted(steps.length, 'step'), ending !== 'finished' && ending, model, tokens, ...tags];
  return [...facts, source.file?.replace(/.*[/\\]/, ''), id.slice(0, 8)].filter(Boolean).join(' · ');
}
