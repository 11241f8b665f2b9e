import type { Embedder } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import { embedLessons } from '../../lessons/recall/embed-lessons.js';
import type { Meaning } from '../../lessons/recall/index.js';
import type { WithinDeadline } from '../conversation/deadline.js';
import type { Connections } from './connections.js';

export interface ByMeaning {
  /** Gives nothing while the embedder cannot be reached, or the vectors are still being read. */
  of(input: string): Promise<Omit<Meaning, 'similarity'> | undefined>;
  /** Embeds the lessons that are new. */
  refresh(): Promise<void>;
}

const refreshMs = 30_000;

export function byMeaning(
  embedder: Embedder,
  { reader, writer }: Connections['lessonStore'],
  {
    withinDeadline,
    onFailure,
    scope,
  }: { withinDeadline: WithinDeadline; onFailure(error: unknown): void; scope: Scope },
): ByMeaning {
  let refreshing: Promise<void> | undefined;
  let nextAt = 0;
  let isLoaded = false;

  const refresh = (): Promise<void> => {
    refreshing ??= writer()
      .then((store) => embedLessons(store, embedder, scope))
      .catch((error) => {
        if (!scope.signal.aborted) onFailure(error);
      })
      .finally(() => {
        refreshing = undefined;
        nextAt = Date.now() + refreshMs;
      });
    return refreshing;
  };

  return {
    refresh,
    of: (input) =>
      withinDeadline(async () => {
        if (Date.now() >= nextAt) void refresh();
        const [vector = new Float32Array()] = await embedder.embed([input], scope);
        // The first search reads every vector. If that is slow, recall by words must not wait for it.
        if (!isLoaded) {
          const { vectors } = await reader();
          await vectors.nearest(embedder.name, vector, { limit: 1, floor: 2, statuses: [] });
        }
        isLoaded = true;
        return { embedder: embedder.name, vector };
      }),
  };
}
