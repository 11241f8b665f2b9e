import { UnrepeatError, UnusableReply, UsageError } from '../../core/errors.js';
import type { Intervention } from '../../core/intervention.js';
import { type Scope, toScope, untilAborted } from '../../core/scope.js';
import type { Watcher } from '../watch/attached.js';
import { unmatchedGuards } from '../watch/guards.js';
import { checkWatchNames, type WatchOptions, watchOf } from '../watch/options.js';
import type { Warnings } from './warnings.js';

export interface MemoryWatch extends WatchOptions {
  /** The longest that a request waits for a reflection. The default is 15,000. */
  waitMs?: number;
  /** Told of each reflection and each guarded call, before the agent's next step reaches you. */
  onIntervention?(intervention: Intervention, conversation: string): unknown;
}

/** After a failure, no request waits for the reflector for this long. */
const restMs = 30_000;
/** Nobody waits for a prediction while it is made. */
const leastPredictionMs = 120_000;

/** Checks the names of the options. When the memory is off only the guards count, so no fault of a reflector can throw. */
export function watchIn(options: MemoryWatch | undefined, isOff: boolean): MemoryWatch | undefined {
  if (!options) return undefined;
  checkWatchNames(options, ['waitMs', 'onIntervention']);
  const { guards, reads, approve, onIntervention } = options;
  return isOff ? { guards, reads, approve, onIntervention } : options;
}

export function watcherOf(
  options: MemoryWatch,
  { shadow, lessonsOn }: Pick<Watcher, 'shadow' | 'lessonsOn'>,
  warnings: Warnings,
  closing: AbortSignal,
): Watcher {
  const { waitMs = 15_000, onIntervention } = options;
  if (!(waitMs >= 0 && waitMs < 2 ** 31))
    throw new UsageError(`watch.waitMs must be a number from 0 up, not ${waitMs}.`);
  const within = reflectorCalls(warnings, closing);
  const watch = watchOf(options);
  const checkGuards = unmatchedGuards(watch);
  return {
    shadow,
    lessonsOn,
    watch,
    offered: (tools) => checkGuards(tools, warnings.warn),
    awaited: (work) => within(waitMs, work),
    meanwhile: (work) => void within(Math.max(waitMs, leastPredictionMs), work),
    tell(intervention, conversation) {
      if (!intervention.call) warnings.recovered('reflector');
      (async () => onIntervention?.(intervention, conversation))().catch(warnings.of('listener'));
    },
  };
}

/** Gives a function that runs the reflector under a deadline. It warns, and gives nothing, where that fails. */
function reflectorCalls(warnings: Warnings, closing: AbortSignal) {
  const working = new Set<AbortController>();
  closing.addEventListener('abort', () => {
    for (const work of working) work.abort();
  });
  let restsUntil = 0;

  return async function within<Result>(
    ms: number,
    work: (scope: Scope) => Promise<Result>,
  ): Promise<Result | undefined> {
    if (Date.now() < restsUntil || closing.aborted) return undefined;
    const stopping = new AbortController();
    const { signal } = stopping;
    const timer = setTimeout(
      () => stopping.abort(new UnrepeatError(`The reflector gave no answer in ${ms} ms.`)),
      ms,
    );
    working.add(stopping);
    try {
      return await untilAborted(work(toScope({ signal })), signal);
    } catch (error) {
      const isUnusable = error instanceof UnusableReply;
      if (!isUnusable) restsUntil = Date.now() + restMs;
      if (!closing.aborted) warnings.of(isUnusable ? 'reflection' : 'reflector')(error);
      return undefined;
    } finally {
      clearTimeout(timer);
      working.delete(stopping);
    }
  };
}
