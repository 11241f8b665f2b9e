import { UsageError } from '../../core/errors.js';
import { lessonText } from '../../core/lesson.js';
import type { Store } from '../../core/store.js';
import { clipped } from '../../core/text.js';
import { quarantined } from '../../learn/write/quarantine.js';
import { openStore } from '../../platform/store/open-store.js';
import type { MemoryOptions } from './options.js';

type Open = () => Promise<Store>;

/** Each is opened on first use, and again after a failure. */
export interface Connections {
  hasStore: boolean;
  /** For the host's requests. It hardly waits for a lock, and no write ever queues in front of it. */
  reader: Open;
  writer: Open;
  /** For `learn` and the like, which would rather wait than fail. */
  patient: Open;
  /** Where the served lessons are read, and where their vectors are written. */
  lessonStore: { reader: Open; writer: Open };
  close(): Promise<void>;
}

/** Nothing shows that anybody has read a file, so its lessons pass the same screens as imported ones. */
async function loadScreened(
  store: Store,
  { lessons: file = '', maxTokens }: MemoryOptions,
  warn: (message: string) => void,
): Promise<void> {
  const { loadLessons } = await import('../../lessons/editing/own-lessons.js');
  await loadLessons(store, file);
  for (const lesson of await store.lessons.list()) {
    const { status, reason } = quarantined(lesson, [], maxTokens);
    if (status === lesson.status) continue;
    await store.lessons.edit(lesson, { status, reason });
    warn(
      `A lesson in ${file} is not served: "${clipped(lessonText(lesson), 200)}" ${reason} Reword it, or serve it from a store after \`lessons approve\`.`,
    );
  }
}

export function connections(options: MemoryOptions, warn: (message: string) => void): Connections {
  const { lessons, agent = process.env.UNREPEAT_AGENT || undefined } = options;
  const location = options.store ?? (process.env.UNREPEAT_STORE || undefined);
  const hasStore = location !== undefined || lessons === undefined;
  const opened = new Map<Open, Promise<Store>>();
  const lazy =
    (open: Open): Open =>
    () => {
      const known = opened.get(open);
      if (known) return known;
      const store = open();
      opened.set(open, store);
      store.catch(() => opened.delete(open));
      return store;
    };
  const connect = async (lockWaitMs?: number): Promise<Store> => {
    if (hasStore) return openStore({ location, agent, lockWaitMs });
    throw new UsageError(
      'This memory serves lessons from a file and has no store. Add the `store` option, or --store.',
    );
  };

  const patient = lazy(connect);
  const waiting = (ms: number): Open => (location === ':memory:' ? patient : lazy(() => connect(ms)));
  const reader = waiting(200);
  const writer = waiting(2000);
  const fromFile = lazy(async () => {
    const store = await openStore({ location: ':memory:', blocking: true });
    return loadScreened(store, options, warn).then(
      () => store,
      (error) => store.close().then(() => Promise.reject(error)),
    );
  });
  return {
    hasStore,
    reader,
    writer,
    patient,
    lessonStore: lessons === undefined ? { reader, writer } : { reader: fromFile, writer: fromFile },
    async close() {
      const all = [...opened.values()];
      opened.clear();
      await Promise.allSettled(all.map(async (store) => (await store).close()));
    },
  };
}
