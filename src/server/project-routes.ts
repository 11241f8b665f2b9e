import { z } from 'zod';
import type { storeAgents } from './agents.js';
import type { Browser } from './browsing.js';
import { route } from './route.js';

/** How the UI switches between the projects of an agent's coding logs. They promise nothing. */
export function projectRoutes({ read }: Browser, agents: ReturnType<typeof storeAgents>) {
  return [
    route({
      method: 'post',
      path: '/views/projects',
      summary: 'projects',
      answer: (_, _id, { signal }) => read('list projects', undefined, signal),
    }),
    route({
      method: 'post',
      path: '/views/projects/open',
      summary: 'projects/open',
      input: z.strictObject({ folder: z.string() }),
      async answer(project, _, { role }) {
        agents.expectMayLeave(role);
        return read('open a project', project);
      },
    }),
  ];
}
