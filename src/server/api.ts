import type { OwnMemory } from '../attach/memory/index.js';
import type { Personal } from '../platform/redaction/personal.js';
import type { Owner } from '../traces/projects/own-logs.js';
import { actionRoutes } from './action-routes.js';
import type { storeAgents } from './agents.js';
import type { approvals } from './approvals.js';
import { backtestRoutes } from './backtest-routes.js';
import type { Browser } from './browsing.js';
import { correctionRoutes } from './correction-routes.js';
import { fileRoute } from './file-route.js';
import type { Jobs } from './jobs/index.js';
import { jobRoutes } from './jobs/routes.js';
import { lessonRoutes } from './lesson-routes.js';
import { projectRoutes } from './project-routes.js';
import { runRoutes } from './run-routes.js';
import { tryRoute } from './try-route.js';
import { viewRoutes } from './view-routes.js';

interface Parts {
  memory: OwnMemory;
  browser: Browser;
  jobs: Jobs;
  held: ReturnType<typeof approvals>;
  agents: ReturnType<typeof storeAgents>;
  redact?: readonly Personal[];
  owner?: Owner;
}

export function allRoutes({ memory, browser, jobs, held, agents, redact, owner }: Parts) {
  return [
    ...runRoutes(memory, jobs.learning.learn, redact),
    fileRoute(memory, redact, owner),
    ...correctionRoutes(memory),
    ...lessonRoutes(memory),
    ...backtestRoutes(memory, browser),
    ...held.routes,
    agents.route,
    ...projectRoutes(browser, agents),
    tryRoute(memory),
    ...viewRoutes(browser),
    ...actionRoutes(memory),
    ...jobRoutes(jobs, memory, browser),
  ];
}

/** Each route's input and answer, by its method and path. The UI takes its types from here. */
export type Api = {
  [Each in NonNullable<ReturnType<typeof allRoutes>[number]['signature']> as Each['name']]: Each;
};
