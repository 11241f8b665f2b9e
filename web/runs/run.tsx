import { type ReactNode, useState } from 'react';
import type { RunView } from '../../src/browse/trajectories.js';
import { useView } from '../api.js';
import { compact, counted } from '../format.js';
import { hrefOf, setQuery, usePlace } from '../location.js';
import { OutcomeBadge, outcomeOf } from '../parts/badge.js';
import { Action } from '../parts/controls.js';
import { Header } from '../parts/layout.js';
import { Sought } from '../parts/marked.js';
import { Loaded } from '../parts/states.js';
import { AllOpen } from '../parts/text.js';
import { listQuery } from './filters.js';
import { Findings } from './findings.js';
import { LabelAction } from './labelling.js';
import { useReturnTo } from './list-place.js';
import { nameOf } from './names.js';
import { type Around, Attempts, Neighbours, useAround } from './neighbours.js';
import { Caller } from './relatives.js';
import { SideBySide } from './side-by-side.js';
import { selectStep, Transcript } from './transcript.js';
import { Tree } from './tree.js';
import { VerdictActions } from './verdicts.js';

/** A run with a verdict is over, and may be long. */
const pace = (latest?: RunView): number => (latest?.verdict ? 0 : 5000);

export function RunPage({ id }: { id: string }): ReactNode {
  const { terms, ...around } = useAround(id);
  useReturnTo(id);
  return (
    <Sought value={terms}>
      <Loaded view={useView('trajectories/{id}', { id, every: pace })} keys="pfrl">
        {(run) => <Run key={id} run={run} around={around} />}
      </Loaded>
    </Sought>
  );
}

function Run({ run, around }: { run: RunView; around: Around }): ReactNode {
  const { query } = usePlace();
  const { id, trajectory, verdict, faults } = run;
  const { beside } = query;
  const step = /^\d+$/.test(query.step ?? '') ? Number(query.step) : faults[0]?.step;
  const [isAllOpen, setAllOpen] = useState(false);
  return (
    <>
      <div ref={sharingHeight} className="pinned">
        <Header
          title={nameOf(run)}
          parent={{ href: hrefOf(['runs'], listQuery(query)), label: 'Runs' }}
          badges={<OutcomeBadge outcome={outcomeOf(verdict)} judge={verdict?.judge} />}
        >
          <VerdictActions run={run} />
          <LabelAction run={run} step={step} />
          <Neighbours {...around} />
        </Header>
        <RunBar run={run} beside={beside}>
          <Action
            label={isAllOpen ? 'Collapse all' : 'Expand all'}
            shortcut="e"
            onAct={() => setAllOpen(!isAllOpen)}
          />
        </RunBar>
      </div>
      <Caller run={run} />
      <AllOpen value={isAllOpen}>
        {beside ? (
          <Beside key={beside} id={id} beside={beside} step={step} />
        ) : (
          <div className="columns">
            <div className="stack">
              <Tree nodes={trajectory.tree} />
              <Transcript run={run} selected={step} />
            </div>
            <Findings run={run} />
          </div>
        )}
      </AllOpen>
    </>
  );
}

function RunBar({
  run,
  beside,
  children,
}: {
  run: RunView;
  beside?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="run-bar">
      <p className="muted">{factsOf(run)}</p>
      <Attempts run={run} />
      <div className="line">
        {children}
        {(run.counterpart || beside) && (
          <Action
            label={beside ? 'This run alone' : 'Side by side'}
            shortcut="b"
            onAct={() => setQuery({ beside: beside ? undefined : run.counterpart })}
          />
        )}
      </div>
    </div>
  );
}

/** What sticks below the heading has to know its height. In a narrow window, only the heading's first part stays. */
function sharingHeight(heading: HTMLDivElement): () => void {
  const first = heading.firstElementChild as HTMLElement;
  const share = (): void =>
    heading.parentElement?.style.setProperty('--pinned', `${heading.offsetHeight || first.offsetHeight}px`);
  share();
  const observer = new ResizeObserver(share);
  for (const part of [heading, first]) observer.observe(part);
  return () => observer.disconnect();
}

function Beside({ id, beside, step }: { id: string; beside: string; step?: number }): ReactNode {
  const view = useView('trajectories/{id}/pair', { id, query: { beside }, every: () => 0 });
  return (
    <Loaded view={view}>
      {(pair) => (
        <SideBySide
          pair={pair}
          names={[nameOf(pair.left), nameOf(pair.right)]}
          step={step}
          onStep={selectStep}
        />
      )}
    </Loaded>
  );
}

function factsOf({ id, source, trajectory: { steps, model, usage, ending, tags = [] } }: RunView): string {
  const tokens = usage && `${compact(usage.inputTokens + usage.outputTokens)} tokens`;
  const facts = [counted(steps.length, 'step'), ending !== 'finished' && ending, model, tokens, ...tags];
  return [...facts, source.file?.replace(/.*[/\\]/, ''), id.slice(0, 8)].filter(Boolean).join(' · ');
}
