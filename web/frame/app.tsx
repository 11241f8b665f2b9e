import { Component, type ReactNode, useEffect } from 'react';
import { keepToAgent } from '../agent.js';
import { refresh, snapshot, useView, type View } from '../api.js';
import { CheckPage } from '../checks/editor.js';
import { Experiments } from '../experiments/experiments.js';
import { counted } from '../format.js';
import { HeldSign } from '../held/sign.js';
import { LearnPage } from '../learning/learn.js';
import { ProofPage } from '../learning/proof.js';
import { SettlePage } from '../learning/settle.js';
import { JobsUnderWay } from '../learning/under-way.js';
import { Lessons } from '../lessons/lessons.js';
import { TryPage } from '../lessons/try.js';
import { type PageAddress, usePlace } from '../location.js';
import { OverviewPage } from '../overview/overview.js';
import { OpenDialog } from '../parts/dialog.js';
import { Failure, Loaded } from '../parts/states.js';
import { Prose } from '../parts/text.js';
import { Toasts } from '../parts/toast.js';
import { RunPage } from '../runs/run.js';
import { Runs } from '../runs/runs.js';
import { TypePage } from '../types/type.js';
import { Types } from '../types/types.js';
import { StatusContext } from './context.js';
import { DropZone } from './importing.js';
import { ProjectsPage } from './projects.js';
import { Sidebar } from './sidebar.js';
import { SignIn } from './sign-in.js';

const pace = (latest?: View<'status'>): number => (latest?.backlog ? 1000 : 3000);

export function App(): ReactNode {
  const view = useView('status', { every: pace });
  const { data: status, error } = view;
  if (status) keepToAgent(status.agent);
  const place = usePlace();
  const address = place.path.join('/');
  const counts = JSON.stringify(status?.runs);
  useEffect(() => {
    if (counts) refresh();
  }, [counts]);
  useEffect(() => {
    if (address !== undefined) scrollTo(0, 0);
  }, [address]);

  if (error?.status === 401 || error?.status === 403) return <SignIn isAgents={error.status === 403} />;
  return (
    <div className="frame">
      <Sidebar status={status} />
      <main tabIndex={-1}>
        {status && error && (
          <p className="note bad" role="alert">
            <Prose text={error.message} />
          </p>
        )}
        {status && status.backlog >= 50 && (
          <p className="note accent" role="status">
            Indexing {counted(status.backlog, 'more run')}. Lists and counts fill in as that goes on.
          </p>
        )}
        <Loaded view={view}>
          {(loaded) => (
            <StatusContext value={loaded}>
              {!snapshot && <JobsUnderWay />}
              <Guard address={address}>{pageAt(place)}</Guard>
              <DropZone />
              {!snapshot && <HeldSign />}
              <OpenDialog />
            </StatusContext>
          )}
        </Loaded>
        <Toasts />
      </main>
    </div>
  );
}

function pageAt({ path: [section = '', id] }: PageAddress): ReactNode {
  if (section === '') return <OverviewPage />;
  if (section === 'types') return id ? <TypePage key={id} id={id} /> : <Types />;
  if (section === 'runs') return id ? <RunPage id={id} /> : <Runs />;
  if (section === 'lessons') return <Lessons id={id} />;
  if (section === 'try' && !snapshot) return <TryPage />;
  if (section === 'projects' && !snapshot) return <ProjectsPage />;
  if (section === 'experiments') return <Experiments id={id} />;
  if (section === 'learn' && !snapshot) return id === 'settle' ? <SettlePage /> : <LearnPage />;
  if (section === 'proofs' && id && !snapshot) return <ProofPage key={id} id={id} />;
  if (section === 'checks' && !snapshot) return <CheckPage key={id} id={id ?? 'new'} />;
  return <Failure title="Not found" message="There is no page at this address." />;
}

type Caught = { address?: string; error?: Error };

/** A fault of ours on one page leaves the others in reach. */
class Guard extends Component<{ address: string; children: ReactNode }, Caught> {
  override state: Caught = {};

  static getDerivedStateFromError = (error: Error): Caught => ({ error });

  static getDerivedStateFromProps = ({ address }: Caught, state: Caught): Caught =>
    address === state.address ? state : { address, error: undefined };

  override render(): ReactNode {
    const { error } = this.state;
    const title = 'Something broke that should not have';
    return error ? (
      <Failure title={title} message={`Please report it with this: ${error.message}`} />
    ) : (
      this.props.children
    );
  }
}
