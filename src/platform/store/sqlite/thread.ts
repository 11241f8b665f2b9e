// The worker thread behind `threadLink`.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../core/errors.js';
import { directLink } from './link.js';

const link = directLink(workerData.file, workerData.lockWaitMs);

parentPort?.on('message', (request: { sql: string; parameters: unknown[] } | 'close') => {
  if (request === 'close') {
    link.close();
    return parentPort?.close();
  }
  try {
    parentPort?.postMessage({ result: link.query(request.sql, request.parameters) });
  } catch (error) {
    parentPort?.postMessage({ error: messageOf(error) });
  }
});
