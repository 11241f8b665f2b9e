import type { ReactNode } from 'react';
import { hrefOfAgent, shownAgent } from '../agent.js';
import { snapshot, useView } from '../api.js';
import { hrefOf, usePlace } from '../location.js';
import { Options } from '../parts/controls.js';

const pace = (): number => 30_000;

export function AgentSwitch({ agent = shownAgent() }: { agent?: string }): ReactNode {
  const all = useView('agents', { every: pace }).data?.all ?? [];
  // An id in the address is this agent's, so only the section carries over.
  const [section] = usePlace().path;
  const names = [...new Set([...all, agent])].flatMap((name) => name ?? []);
  if (snapshot || names.length < 2) return <span className="muted small">{agent}</span>;
  return (
    <select
      className="agent-switch"
      aria-label="Agent"
      value={agent}
      onChange={({ target }) => location.assign(hrefOfAgent(target.value, hrefOf([section])))}
    >
      <Options choices={names.map((name) => [name, name])} />
    </select>
  );
}
