import type { IncomingMessage, ServerResponse } from 'node:http';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { untilAborted } from '../../core/scope.js';

/** Gives false, and leaves the response alone, for a request that is not its own. */
type Probe = (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;

export interface Probes {
  /** `/healthz` says that the process answers, and `/readyz` that it can take work. */
  health: Probe;
  /** `/metrics`, for Prometheus. */
  metrics: Probe;
}

const checkMs = 2000;

let ofProcess: Registry | undefined;

/** A new registry, with the process's own CPU, memory and event-loop delay. Their observers can never be stopped, so there is one set. */
export function processRegistry(): Registry {
  if (!ofProcess) {
    ofProcess = new Registry();
    collectDefaultMetrics({ register: ofProcess });
  }
  return Registry.merge([ofProcess]);
}

/** A check throws when what it names cannot be reached. Its error may hold an address, so only its name is given out. */
export function probes(
  registry: Registry,
  checks: Record<string, () => Promise<unknown>>,
  stopping: AbortSignal,
): Probes {
  const pending = new Map<string, Promise<unknown>>();

  async function failing([name, check]: [string, () => Promise<unknown>]): Promise<string[]> {
    // A check may wait minutes for its service, so later requests join it rather than pile up.
    const asked = pending.get(name) ?? check().finally(() => pending.delete(name));
    pending.set(name, asked);
    return untilAborted(asked, AbortSignal.timeout(checkMs)).then(
      () => [],
      () => [name],
    );
  }

  async function readiness(): Promise<{ status: string; away?: string[] }> {
    if (stopping.aborted) return { status: 'stopping' };
    const away = (await Promise.all(Object.entries(checks).map(failing))).flat();
    return away.length > 0 ? { status: 'unready', away } : { status: 'ok' };
  }

  return {
    async health(request, response) {
      if (!asksFor('/healthz', request) && !asksFor('/readyz', request)) return false;
      const body = asksFor('/readyz', request) ? await readiness() : { status: 'ok' };
      response.writeHead(body.status === 'ok' ? 200 : 503, { 'content-type': 'application/json' });
      response.end(JSON.stringify(body));
      return true;
    },

    async metrics(request, response) {
      if (!asksFor('/metrics', request)) return false;
      const text = await registry.metrics();
      response.writeHead(200, { 'content-type': registry.contentType }).end(text);
      return true;
    },
  };
}

function asksFor(path: string, { method, url = '' }: IncomingMessage): boolean {
  return (method === 'GET' || method === 'HEAD') && url.split('?', 1)[0] === path;
}
