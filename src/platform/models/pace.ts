import { setTimeout as sleep } from 'node:timers/promises';
import type { Pace } from '../../core/job.js';
import type { Model } from '../../core/model.js';

/** For a model outside any job: it has no rate, and its holds stay in this process. */
export function ownPace(): Pace {
  let heldUntil = 0;
  return {
    turn: async () => 0,
    held: async () => Math.max(0, heldUntil - performance.now()),
    async hold(ms) {
      heldUntil = Math.max(heldUntil, performance.now() + ms);
    },
  };
}

/** For a model that does its own retrying, so that only its first try can be paced. */
export function paced(model: Model, pace: Pace): Model {
  return {
    name: model.name,
    contextSize: model.contextSize,
    blind: model.blind,
    deferred: model.deferred,
    generate: (request, scope) => awaitTurn(pace, scope.signal).then(() => model.generate(request, scope)),
  };
}

/** A hold that begins meanwhile costs the turn. Those who were held set off spread over `spreadMs`. */
export async function awaitTurn(pace: Pace, signal: AbortSignal, spreadMs = 0): Promise<void> {
  do {
    for (let ms = await pace.held(); ms > 0; ms = await pace.held())
      await pause(ms + Math.random() * spreadMs, signal);
    const ms = await pace.turn();
    if (ms === 0) return;
    await pause(ms, signal);
  } while ((await pace.held()) > 0);
}

export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  // A signal of its own, since Node warns when many calls listen to one.
  await sleep(ms, undefined, { signal: AbortSignal.any([signal]) }).catch(() => signal.throwIfAborted());
}
