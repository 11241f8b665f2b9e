import type { ReactNode } from 'react';
import type { ListedProject } from '../../src/browse/projects.js';
import { Subject } from '../acting/intent.js';
import { useLongWork } from '../acting/work.js';
import { hrefOfAgent } from '../agent.js';
import { send, snapshot } from '../api.js';
import { useAsked } from '../asked.js';
import { counted } from '../format.js';
import { hrefOf } from '../location.js';
import { AskedNote } from '../parts/asked-note.js';
import { Badge } from '../parts/badge.js';
import { Button } from '../parts/controls.js';
import { Header } from '../parts/layout.js';
import { Empty } from '../parts/states.js';
import { useAgents } from './agent-switch.js';
import { useFindings } from './context.js';

export function ProjectsPage(): ReactNode {
  const asked = useAsked('post /views/projects');
  const { answer: projects, error } = asked;
  return (
    <div className="stack reading-width">
      <Header
        title="Projects"
        parent={{ href: hrefOf([]), label: 'Overview' }}
        about="Lessons belong to one project, so an agent learns from one. Open another to copy its logs to an agent of its own, where every view, type and lesson is that project's."
      />
      <AskedNote asked={asked} noun="list of projects" />
      {!projects && !error && <p className="muted working">Telling the projects apart.</p>}
      {projects && (
        <section className="card projects" aria-label="Projects">
          {projects.length === 0 && (
            <Empty title="This agent has no second project">
              <p>Clones and worktrees of one repository count as one project.</p>
            </Empty>
          )}
          <Subject state={projects.map(({ folder }) => folder).join()}>
            {projects.map((project) => (
              <Project key={project.folder} project={project} />
            ))}
          </Subject>
        </section>
      )}
    </div>
  );
}

function Project({ project: { folder, logs, isLearned, agent } }: { project: ListedProject }): ReactNode {
  const hasAgent = useAgents()?.all.includes(agent);
  const [isBusy, start] = useLongWork();
  const open = (): void =>
    start(async () => {
      const from = location.hash;
      const opened = await send('post /views/projects/open', undefined, { folder });
      if (location.hash === from) location.assign(hrefOfAgent(opened.agent, hrefOf([])));
      return { text: `The logs of ${folder} are in the agent “${opened.agent}”.` };
    });
  const verb = hasAgent ? 'Update and open' : 'Copy and open';
  return (
    <article className="row" aria-label={folder}>
      <div className="line spread">
        <div className="stack tight">
          <strong className="prose">{folder}</strong>
          <span className="muted small">{counted(logs, 'log')}</span>
        </div>
        {isLearned ? (
          <Badge tone="accent">This agent learns from it</Badge>
        ) : (
          <Button disabled={isBusy} onClick={open}>
            {isBusy ? 'Copying…' : verb}
          </Button>
        )}
      </div>
    </article>
  );
}

/** For the first page. */
export function OtherProjectsNote(): ReactNode {
  if (!useFindings()?.hasOtherProjects) return null;
  return (
    <p className="note plain line spread">
      These runs are of several projects. Learning, stumbles and corrections cover only one.
      {!snapshot && <a href={hrefOf(['projects'])}>Choose a project</a>}
    </p>
  );
}
