import { python } from '../../platform/sandbox/python.js';
import { reflexion } from '../strategies/reflexion.js';
import { constitutional as byPrinciples } from '../strategies/revise/constitutional.js';
import { chainOfVerification } from '../strategies/revise/cove.js';
import { critic as byTools } from '../strategies/revise/critic.js';
import { multiAgent as byPanel, type Panellist, panelReflector } from '../strategies/revise/panel.js';
import { selfRefine as bySelf } from '../strategies/revise/self-refine.js';
import { sandboxTool, searchTool } from '../strategies/revise/tools.js';
import type { Method, MethodParts } from './method.js';

export const selfRefine: Method = {
  name: 'self-refine',
  summary: 'Revise by its own feedback, with all earlier drafts in view, until it finds nothing to change.',
  judgesItself: true,
  solver: (parts) => bySelf({ ...parts, model: parts.models('reflector') }),
};

export const critic: Method = {
  name: 'critic',
  summary: "Revise by a critique that is checked with Python, the task's tools or --documents.",
  unforeseeable: true,
  judgesItself: true,
  solver(parts) {
    const tools = [sandboxTool(python, 'Python'), ...(parts.documents ? [searchTool(parts.documents)] : [])];
    return byTools({ ...parts, tools, model: parts.models('reflector') });
  },
};

export const cove: Method = {
  name: 'cove',
  summary: 'Ask verification questions, answer each without the draft, and revise once.',
  unforeseeable: true,
  judgesItself: true,
  solver: (parts) => chainOfVerification({ ...parts, model: parts.models('reflector') }),
};

export const constitutional: Method = {
  name: 'constitutional',
  summary: 'Criticise and revise against --principles.',
  judgesItself: true,
  solver: (parts) => byPrinciples({ ...parts, model: parts.models('reflector') }),
};

const panelOf = ({ critics, models }: MethodParts): Panellist[] =>
  (critics ?? [undefined, undefined]).map((name) => ({ model: models('reflector', name) }));

export const multiAgent: Method = {
  name: 'multi-agent',
  summary: 'Revise until a panel of --critics approves.',
  unforeseeable: true,
  judgesItself: true,
  solver: (parts) => byPanel({ ...parts, critics: panelOf(parts) }),
};

export const panelReflexion: Method = {
  name: 'panel-reflexion',
  summary: 'Reflexion, with that panel as its reflector.',
  unforeseeable: true,
  solver: (parts) => reflexion({ ...parts, reflector: panelReflector(panelOf(parts)) }),
};
