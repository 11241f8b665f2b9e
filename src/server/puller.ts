import { messageOf, UsageError } from '../core/errors.js';
import type { Scope } from '../core/scope.js';
import { pullTraces } from '../learn/pull-traces.js';
import { openStore, type StoreOptions } from '../platform/store/open-store.js';
import type { PullOptions } from '../traces/pull/options.js';
import { checkedApi } from '../traces/pull/pull.js';

/** A pull that fails only warns, since the next goes on from there and the rest of the server has other work. */
export function puller(
  options: PullOptions,
  place: StoreOptions,
  everyMs: number | undefined,
  { signal, emit }: Pick<Scope, 'signal' | 'emit'>,
): () => Promise<void> {
  if (everyMs === undefined)
    throw new UsageError(
      '--pull fetches traces before each round of learning, so it needs a store and a schedule. Add --learn-every, such as 30m.',
    );
  checkedApi(options);
  return async () => {
    try {
      const store = await openStore(place);
      const { project, added, updated, skipped } = await pullTraces(store, {
        ...options,
        signal,
        emit: (event) => event.type === 'notice' && emit(event),
      }).finally(() => store.close());
      if (added + updated > 0)
        emit({ type: 'notice', message: `Pulled from ${project}: ${added} added, ${updated} updated.` });
      if (skipped[0]) {
        const { trace, reason } = skipped[0];
        emit({ type: 'warning', message: `The pull skipped ${skipped.length}, such as ${trace}: ${reason}` });
      }
    } catch (error) {
      if (!signal.aborted) emit({ type: 'warning', message: `Could not pull: ${messageOf(error)}` });
    }
  };
}
