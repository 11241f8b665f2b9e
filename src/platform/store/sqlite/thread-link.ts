import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Link } from './link.js';

/** Never blocks the host's thread, and keeps its process alive only during a query. One query at a time. */
export function threadLink(file: string, lockWaitMs?: number): Link {
  const script = createRequire(import.meta.url).resolve('#package/dist/platform/store/sqlite/thread.js');
  const worker = new Worker(script, { workerData: { file, lockWaitMs }, execArgv: [] });
  let failure: unknown;
  worker.on('error', (error) => {
    failure = error;
  });
  worker.unref();

  return {
    async query(sql, parameters) {
      if (failure) throw failure;
      worker.ref();
      worker.postMessage({ sql, parameters });
      const [{ result, error }] = await once(worker, 'message').finally(() => worker.unref());
      if (error) throw new Error(error);
      return result;
    },
    async close() {
      if (failure) return;
      worker.ref();
      worker.postMessage('close');
      await once(worker, 'exit');
    },
  };
}
