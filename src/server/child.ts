// The process behind `inOwnProcess`. It does one operation, and stops early when asked or if the server goes away.

import { learn } from '../attach/learn.js';
import { messageOf, UnrepeatError, UsageError } from '../core/errors.js';
import type { Emit, Event } from '../core/events.js';
import type { Scope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { estimateLearning } from '../learn/estimate.js';
import type { LearnOptions } from '../learn/options.js';
import { openStore, type StoreOptions } from '../platform/store/open-store.js';
import { prove } from '../prove/index.js';
import { estimateReplay } from '../prove/replay/estimate.js';
import type { ProveSettings } from '../prove/settings.js';
import { withOneProject } from '../traces/projects/one-project.js';
import { readings } from './readings.js';

type Control = Pick<Scope, 'signal' | 'emit'>;

const operations = {
  ...readings,
  learn: (store: Store, options: LearnOptions, control: Control) => learn(store, { ...options, ...control }),
  'estimate learning': async (store: Store, options: LearnOptions, control: Control) =>
    estimateLearning(await withOneProject(store, {}), { ...options, ...control }),
  prove: (store: Store, options: ProveSettings, control: Control) => prove(store, options, control),
  'estimate a proof': estimateReplay,
};

export type Operations = typeof operations;
export type OptionsOf<Name extends keyof Operations> = Parameters<Operations[Name]>[1];
export type ResultOf<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

export interface ChildRequest<Name extends keyof Operations = keyof Operations> {
  operation: Name;
  store: StoreOptions;
  options?: OptionsOf<Name>;
}

/** Any number of events, and then a result or an error. */
export type ChildMessage<Result> =
  { event: Event } | { result: Result } | { error: string; isUsage: boolean };

const stopping = new AbortController();
const stop = (): void => stopping.abort(new UnrepeatError('Interrupted.'));

function send(message: ChildMessage<unknown>): void {
  if (process.connected) process.send?.(message);
}

/** The others may hold whole runs, and the server has no use for them. */
const passedOn: readonly Event['type'][] = [
  'progress',
  'model_called',
  'request_waiting',
  'notice',
  'warning',
];

const emit: Emit = (event) => {
  if (passedOn.includes(event.type)) send({ event });
};

async function carryOut({ operation, store, options }: ChildRequest): Promise<unknown> {
  const opened = await openStore({ ...store, blocking: true });
  try {
    return await operations[operation](opened, options as never, { signal: stopping.signal, emit });
  } finally {
    await opened.close();
  }
}

process.on('disconnect', stop);

process.on('message', (request: ChildRequest | 'stop') => {
  if (request === 'stop') return stop();
  carryOut(request).then(
    (result) => send({ result }),
    (error) => send({ error: messageOf(error), isUsage: error instanceof UsageError }),
  );
});
