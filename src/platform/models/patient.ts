import { Outage } from '../../core/errors.js';
import type { Pace } from '../../core/job.js';
import type { Model } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import { awaitTurn, ownPace, pause } from './pace.js';

export interface Patience {
  /** The default of 6 outlasts a limit that is counted by the minute. */
  retries?: number;
  /** Doubles with each retry, up to a minute. A server's own Retry-After comes first. */
  firstWaitMs?: number;
  /** Shared with whoever else calls this model. Every try takes a turn. */
  pace?: Pace;
}

export interface RetryScope extends Scope {
  /** Awaited before each retry, with the outage that ended the last try. What it throws ends the call. */
  beforeRetry?(outage: Outage): Promise<void>;
}

const longestBackoffMs = 60_000;
const longestWaitMs = 3_600_000;
/** A server that has never answered is more likely misnamed or not started than down for a moment. */
const retriesWithoutContact = 2;

/** Waits out passing outages. While one call is throttled, the others are held back too. */
export function patient(model: Model, patience: Patience = {}): Model {
  const { retries = 6, firstWaitMs = 1000, pace = ownPace() } = patience;
  let contacted = false;
  return {
    name: model.name,
    contextSize: model.contextSize,
    blind: model.blind,
    deferred: model.deferred,
    async generate(request, scope: RetryScope) {
      for (let failures = 0; ; failures++) {
        await awaitTurn(pace, scope.signal, firstWaitMs / 4);
        try {
          const reply = await model.generate(request, scope);
          contacted = true;
          return reply;
        } catch (error) {
          if (!(error instanceof Outage && error.passing)) throw error;
          contacted ||= error.kind !== 'unreachable' && error.kind !== 'timeout';
          if (failures >= (contacted ? retries : Math.min(retries, retriesWithoutContact))) throw error;
          const ms = waitFor(error, Math.min(firstWaitMs * 2 ** failures, longestBackoffMs));
          await scope.beforeRetry?.(error);
          if (error.kind === 'throttled') await pace.hold(ms);
          const message = `${error.message} Trying again in ${Number((ms / 1000).toFixed(1))} s.`;
          scope.emit({ type: 'warning', message });
          await pause(ms, scope.signal);
        }
      }
    },
  };
}

function waitFor(outage: Outage, backoffMs: number): number {
  const asked = outage.retryAfterMs;
  if (!asked) return backoffMs * (1 + Math.random() / 4);
  if (asked <= longestWaitMs) return asked;
  const advice = `The provider asks you to wait ${Math.ceil(asked / 60_000)} minutes. Run this again after that.`;
  throw new Outage('quota', `${outage.message} ${advice}`, { retryAfterMs: asked });
}
