import { messageOf, Outage, type OutageKind, UnrepeatError } from './errors.js';

const kindByStatus: Record<number, OutageKind> = {
  401: 'rejected',
  402: 'quota',
  408: 'timeout',
  429: 'throttled',
};
const timeouts = /ETIMEDOUT|UND_ERR_\w*TIMEOUT|APIConnectionTimeoutError/;
const lostConnections =
  /ECONNREFUSED|ECONNRESET|ENOTFOUND|EAI_AGAIN|E(?:NET|HOST)UNREACH|UND_ERR_SOCKET|APIConnectionError/;
/** Providers report these with a status that would otherwise be the agent's own bad request. */
const noCredit = /too low to access the Anthropic API|reached your .{0,30}API usage limits/;
const noAccess = /model_not_found|AI_LoadAPIKeyError|API key not valid/;

/**
 * Call this on whatever the user's code threw. It throws when the agent is not to blame: a stop,
 * an error of ours, or an outage as `fetch` and the providers' clients report one. Otherwise it returns.
 */
export function rethrowUnlessAgentsFault(error: unknown, signal: AbortSignal): void {
  signal.throwIfAborted();
  for (let cause = error, depth = 0; cause instanceof Object && depth < 5; depth++) {
    if (cause instanceof UnrepeatError) throw cause;
    const details: Record<string, unknown> = Object(cause);
    const kind = outageKind(details);
    if (kind)
      throw new Outage(kind, `A service that the agent uses is unavailable: ${messageOf(error)}`, { cause });
    cause = details.cause ?? details.lastError;
  }
}

export function isAgentsFault(error: unknown): boolean {
  try {
    rethrowUnlessAgentsFault(error, new AbortController().signal);
    return true;
  } catch {
    return false;
  }
}

function outageKind({
  status,
  statusCode,
  status_code,
  response,
  code,
  name,
  message,
  constructor: type,
}: Record<string, unknown>): OutageKind | undefined {
  if (code === 'insufficient_quota' || noCredit.test(`${message}`)) return 'quota';
  if (noAccess.test(`${code} ${name} ${message}`)) return 'rejected';
  const http = Number(status ?? statusCode ?? status_code ?? Object(response).status);
  if (http >= 500 && http < 600) return 'overloaded';
  const signs = `${code} ${name} ${Object(type).name}`;
  if (timeouts.test(signs) || (name === 'TimeoutError' && code === 23)) return 'timeout';
  return lostConnections.test(signs) ? 'unreachable' : kindByStatus[http];
}
