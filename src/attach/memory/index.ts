import { UsageError } from '../../core/errors.js';
import { isObject, type JsonObject } from '../../core/json.js';
import type { Store } from '../../core/store.js';
import type { Trace } from '../../core/trial.js';
import type { Skipped } from '../../traces/format.js';
import { type ImportSummary, importTraces } from '../../traces/import.js';
import type { Adapting } from '../adapters/adapting.js';
import type { Turn } from '../conversation/turn.js';
import { check, recall, record, report } from './direct-calls.js';
import type { CheckAnswer, CheckRequest } from './direct-check.js';
import { checkNames, type MemoryOptions, type Mode } from './options.js';
import { memoryParts } from './parts.js';
import { type Preview, preview } from './preview.js';
import type { Report } from './report.js';
import { turnsOf } from './turns.js';
import { warningsOf } from './warnings.js';

/** Lessons for an agent that is not ours. Only `store`, `import` and a guard can throw. */
export interface Memory {
  readonly mode: Mode;
  /** For an agent with no adapter. In a conversation, a lesson is given once and its exposure is recorded. */
  recall(input: string, options?: { conversation?: string }): Promise<{ advice: string; lessons: string[] }>;
  /** For the same: the messages so far, or a request with them and its tools, in any format that `import` reads. */
  record(conversation: string, messages: object): Promise<void>;
  /** For the same: runs the lessons' checks on a call that is about to be made, or on the reply that ends a turn. */
  check(request: CheckRequest): Promise<CheckAnswer>;
  /** At any time, from any process. False if it is not stored yet; it is then tried again. */
  report(conversation: string, outcome: Report): Promise<boolean>;
  /** For adapters. Gives nothing where the request should go on untouched. */
  turn(request: object, conversation?: string): Promise<Turn | undefined>;
  /** @internal */
  readonly adapting: Adapting;
  /** Opens the store and embeds new lessons now, rather than during the first request. */
  ready(): Promise<void>;
  /** Stores what is waiting, and says whether it could. Call it before a process is frozen or killed. */
  flush(): Promise<boolean>;
  /** With all that was recorded so far. */
  store(): Promise<Store>;
  import(traces: Iterable<Trace | Skipped> | AsyncIterable<Trace | Skipped>): Promise<ImportSummary>;
  close(): Promise<void>;
}

/** Nothing is opened before the first use. Only options that cannot be meant throw, and they do so now. */
export const openMemory = (options?: MemoryOptions): Memory => {
  if (options !== undefined && !isObject(options as JsonObject))
    throw new UsageError("openMemory takes its options as an object, such as { agent: 'support' }.");
  if (options) checkNames(options, warningsOf(options.onWarning).warn);
  return ownMemory(options);
};

/** With what our own servers need of it. */
export interface OwnMemory extends Memory {
  /** False when it is off, or serves a file with no store. */
  readonly records: boolean;
  /** For an error of the store, which is then told once like the memory's own. */
  onStoreError(error: unknown): void;
  readonly servesCandidates: boolean;
  preview(input: string, withCandidates: boolean): Promise<Preview>;
}

export function ownMemory(options: MemoryOptions = {}): OwnMemory {
  const parts = memoryParts(options);
  const { mode, isOff, warnings, open, closing, adviser, watcher, recorder, conversations, keep } = parts;
  const store = (): Promise<Store> => recorder.flush().then(open.patient);

  return {
    mode,
    records: open.hasStore && !isOff,
    onStoreError: warnings.of('store'),
    servesCandidates: Boolean(options.candidates),
    preview: (input, withCandidates) => preview(parts, input, withCandidates),
    ...turnsOf(
      { conversations, adviser: { ...adviser, runsChecks: true }, watcher, keep },
      { isOff, warnings },
    ),
    recall: (input, { conversation } = {}) => recall(parts, input, conversation),
    record: (conversation, messages) => record(parts, conversation, messages),
    check: (request) => check(parts, request),
    report: (conversation, outcome) => report(parts, conversation, outcome),
    ready: async () => (isOff ? undefined : adviser.prepare()),
    flush: () => recorder.flush(),
    store,
    import: async (traces) => importTraces(await store(), traces),
    async close() {
      closing.abort();
      await recorder.close();
      await open.close();
    },
  };
}
