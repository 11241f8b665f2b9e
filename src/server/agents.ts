import { z } from 'zod';
import type { Memory } from '../attach/memory/index.js';
import type { Role, Tokens } from './access.js';
import type { ApiHandler } from './dispatch.js';
import { Refusal } from './http.js';
import { route } from './route.js';

/** The API over one agent's data. */
export interface AgentApi {
  api: ApiHandler;
  close(): Promise<void>;
}

/** The store's agents, of which a server records and advises only its own. The UI may work on the others too. */
export function storeAgents(memory: Memory, own: string, { token }: Tokens) {
  const opened = new Map<string, AgentApi>();
  // An agent that is given the token must not reach what the store holds of others.
  const mayLeave = (role: Role): boolean => token === undefined || role === 'reviewer';
  const stored = async (): Promise<string[]> => (await memory.store()).upkeep.agentNames();

  function expectMayLeave(role: Role): void {
    if (!mayLeave(role))
      throw new Refusal(
        403,
        "Only the reviewer's token reaches the store's other agents. Send UNREPEAT_REVIEWER_TOKEN.",
      );
  }

  async function expectReachable(agent: string, role: Role): Promise<void> {
    expectMayLeave(role);
    if (!opened.has(agent) && !(await stored()).includes(agent))
      throw new Refusal(404, `The store has no agent named "${agent}".`);
  }

  return {
    expectMayLeave,

    route: route({
      method: 'get',
      path: '/views/agents',
      summary: 'agents',
      input: z.object({}),
      answer: async (_, _id, { role }) => ({
        own,
        all: [...new Set([own, ...(mayLeave(role) ? await stored() : [])])],
      }),
    }),

    /** Hands a request to the API of the agent that its header `x-unrepeat-agent` names. Each is opened once. */
    routed(ownApi: ApiHandler, open: (agent: string) => AgentApi): ApiHandler {
      return async (request, response, admitted) => {
        const agent = decoded(`${request.headers['x-unrepeat-agent'] ?? ''}`) || own;
        if (agent === own) return ownApi(request, response, admitted);
        await expectReachable(agent, admitted.role);
        const other = opened.get(agent) ?? open(agent);
        opened.set(agent, other);
        return other.api(request, response, admitted);
      };
    },

    async close(): Promise<void> {
      await Promise.all([...opened.values()].map((other) => other.close()));
    },
  };
}

function decoded(header: string): string {
  try {
    return decodeURIComponent(header);
  } catch {
    throw new Refusal(400, 'The header x-unrepeat-agent must be percent-encoded.');
  }
}
