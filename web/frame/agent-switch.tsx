import type { ReactNode } from 'react';
import type { Status } from '../../src/browse/status.js';
import { hrefOfAgent, shownAgent } from '../agent.js';
import { snapshot, useView } from '../api.js';
import { go, hrefOf } from '../location.js';
import { Options } from '../parts/controls.js';

const pace = (): number => 30_000;

export const useAgents = () => useView('agents', { every: pace }).data;

/** No agent's name is empty. */
const projects = ['', 'Projects…'] as const;

/** An id in the address is this agent's, so only the `section` carries over. */
export function AgentSwitch({ status, section }: { status?: Status; section: string }): ReactNode {
  const agent = status?.agent ?? shownAgent();
  const names = [...new Set([...(useAgents()?.all ?? []), agent])].flatMap((name) => name ?? []);
  const choices = [...names.map((name) => [name, name] as const), ...(status?.hasFolders ? [projects] : [])];
  if (snapshot || choices.length < 2) return <span className="muted small">{agent}</span>;
  function choose(name: string): void {
    if (name === '') go(hrefOf(['projects']));
    else location.assign(hrefOfAgent(name, hrefOf([section])));
  }
  return (
    <select
      className="agent-switch"
      aria-label="Agent"
      title={agent}
      value={agent}
      onChange={({ target }) => choose(target.value)}
    >
      <Options choices={choices} />
    </select>
  );
}
