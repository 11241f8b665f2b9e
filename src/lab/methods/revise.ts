import { python } from '../../platform/sandbox/python.js';
import { reflexion } from '../strategies/reflexion.js';
import { constitutional as byPrinciples } from '../strategies/revise/constitutional.js';
import { chainOfVerification } from '../strategies/revise/cove.js';
import { critic as byTools } from '../strategies/revise/critic.js';
import { multiAgent as byPanel, type Panellist, panelReflector } from '../strategies/revise/panel.js';
import { selfRefine as bySelf } from '../strategies/revise/self-refine.js';
import { sandboxTool, searchTool } from '../strategies/revise/tools.js';
import type { Kit, Method } from './method.js';

export const selfRefine: Method = {
  name: 'self-refine',
  summary: 'Revise by its own feedback, with all earlier drafts in view, until it is content.',
  judgesItself: true,
  solver: (kit) => bySelf({ ...kit, model: kit.models('reflector') }),
};

export const critic: Method = {
  name: 'critic',
  summary: "Revise by a critique that Python, the task's tools or --documents back.",
  unforeseeable: true,
  judgesItself: true,
  solver(kit) {
    const tools = [sandboxTool(python, 'Python'), ...(kit.documents ? [searchTool(kit.documents)] : [])];
    return byTools({ ...kit, tools, model: kit.models('reflector') });
  },
};

export const cove: Method = {
  name: 'cove',
  summary: 'Ask verification questions, answer each without the draft, and revise once.',
  unforeseeable: true,
  judgesItself: true,
  solver: (kit) => chainOfVerification({ ...kit, model: kit.models('reflector') }),
};

export const constitutional: Method = {
  name: 'constitutional',
  summary: 'Criticise and revise against --principles.',
  judgesItself: true,
  solver: (kit) => byPrinciples({ ...kit, model: kit.models('reflector') }),
};

const panelOf = ({ critics, models }: Kit): Panellist[] =>
  (critics ?? [undefined, undefined]).map((name) => ({ model: models('reflector', name) }));

export const multiAgent: Method = {
  name: 'multi-agent',
  summary: 'Revise until a panel of --critics approves.',
  unforeseeable: true,
  judgesItself: true,
  solver: (kit) => byPanel({ ...kit, critics: panelOf(kit) }),
};

export const panelReflexion: Method = {
  name: 'panel-reflexion',
  summary: 'Reflexion, with that panel as its reflector.',
  unforeseeable: true,
  solver: (kit) => reflexion({ ...kit, reflector: panelReflector(panelOf(kit)) }),
};
