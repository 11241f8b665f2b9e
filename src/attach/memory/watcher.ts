import { UnrepeatError, UnusableReply, UsageError } from '../../core/errors.js';
import { type Intervention, isReflection } from '../../core/intervention.js';
import { type Scope, toScope, untilAborted } from '../../core/scope.js';
import type { Watcher } from '../watch/attached.js';
import { type CheckAction, type CheckRules, checkActions } from '../watch/checks.js';
import { unmatchedGuards } from '../watch/guards.js';
import { checkWatchNames, isPlainObject, type WatchOptions, watchOf } from '../watch/options.js';
import type { Warnings } from './warnings.js';

export interface MemoryWatch extends WatchOptions {
  /** What a lesson's check does when it fires, by the lesson's id. `*` stands for every other. The default is `second-look`. */
  checks?: Readonly<Record<string, CheckAction>>;
  /** The longest that a request waits for a reflection. The default is 15,000. */
  waitMs?: number;
  /** Told of each reflection, each guarded call and each check that fires or fails, before the agent's next step reaches you. */
  onIntervention?(intervention: Intervention, conversation: string): unknown;
}

/** After a failure, no request waits for the reflector for this long. */
const restMs = 30_000;
/** Nobody waits for a prediction while it is made. */
const leastPredictionMs = 120_000;

/** Checks the names of the options. When the memory is off only the guards count, so no fault of a reflector can throw. */
export function watchIn(options: MemoryWatch | undefined, isOff: boolean): MemoryWatch {
  if (!options) return {};
  checkWatchNames(options, ['checks', 'waitMs', 'onIntervention']);
  const { guards, reads, approve, onIntervention } = options;
  return isOff ? { guards, reads, approve, onIntervention } : options;
}

export function watcherOf(
  options: MemoryWatch,
  { shadow, lessonsOn, checks, exposureOf }: Pick<Watcher, 'shadow' | 'lessonsOn' | 'checks' | 'exposureOf'>,
  warnings: Warnings,
  closing: AbortSignal,
): Watcher {
  const { waitMs = 15_000, onIntervention } = options;
  if (!(waitMs >= 0 && waitMs < 2 ** 31))
    throw new UsageError(`watch.waitMs must be a number of 0 or more, not ${waitMs}.`);
  const within = reflectorCalls(warnings, closing);
  const watch = { ...watchOf(options), checks: actionsIn(options) };
  const unmatched = new Set([...watch.checks.keys()].filter((id) => id !== '*'));
  const checkGuards = unmatchedGuards(watch);
  return {
    shadow,
    lessonsOn,
    exposureOf,
    watch,
    async checks() {
      const set = await checks();
      for (const id of unmatched)
        if (!set.lessons.some((lesson) => lesson.id === id))
          warnings.warn(
            `There is no lesson in use that has the id ${id} and a check. Give the full id, as \`unrepeat lessons list\` shows it.`,
          );
      unmatched.clear();
      return set;
    },
    offered: (tools) => checkGuards(tools, warnings.warn),
    awaited: (work) => within(waitMs, work),
    meanwhile: (work) => void within(Math.max(waitMs, leastPredictionMs), work),
    tell(intervention, conversation) {
      if (isReflection(intervention)) warnings.recovered('reflector');
      (async () => onIntervention?.(intervention, conversation))().catch(warnings.of('listener'));
    },
  };
}

function actionsIn({ checks = {}, approve }: MemoryWatch): CheckRules['checks'] {
  if (!isPlainObject(checks))
    throw new UsageError(
      "`checks` must be an object that maps lesson ids to actions, such as { '*': 'refuse' }.",
    );
  for (const [id, action] of Object.entries(checks)) {
    if (!checkActions.includes(action))
      throw new UsageError(
        `The action for the check of lesson ${id} must be one of ${checkActions.join(', ')}, not "${action}".`,
      );
    if (action === 'approval' && typeof approve !== 'function')
      throw new UsageError(
        `The check of lesson ${id} is set to wait for approval, so it needs an \`approve\` function.`,
      );
  }
  return new Map(Object.entries(checks));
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
      () => stopping.abort(new UnrepeatError(`The reflector did not answer within ${ms} ms.`)),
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
