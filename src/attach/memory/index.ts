import { UsageError } from '../../core/errors.js';
import { isObject, type JsonObject } from '../../core/json.js';
import type { Store } from '../../core/store.js';
import type { Trace } from '../../core/trial.js';
import type { Skipped } from '../../traces/format.js';
import { type ImportSummary, importTraces } from '../../traces/import.js';
import { exchangeOf } from '../../traces/messages/exchange.js';
import { stepsOf } from '../../traces/messages/steps.js';
import type { Adapting } from '../adapters/adapting.js';
import { notesFor } from '../conversation/advise.js';
import { Conversation } from '../conversation/conversation.js';
import { Conversations } from '../conversation/conversations.js';
import { type Impatient, impatient } from '../conversation/impatient.js';
import { Recorder } from '../conversation/recorder.js';
import type { Turn } from '../conversation/turn.js';
import { adviserOf } from './adviser.js';
import { connections } from './connections.js';
import { checkNames, checkValues, type MemoryOptions, type Mode, modeOf } from './options.js';
import { type Report, referenceIn, verdictIn } from './report.js';
import { nameIn, turnsOf } from './turns.js';
import { warnings as troublesOf } from './warnings.js';
import { watcherOf, watchIn } from './watcher.js';

/** Lessons for an agent that is not ours. Only `store`, `import` and a guard can throw. */
export interface Memory {
  readonly mode: Mode;
  /** For an agent with no adapter. In a conversation, a lesson is given once and its exposure is recorded. */
  recall(input: string, options?: { conversation?: string }): Promise<{ advice: string; lessons: string[] }>;
  /** For the same: the messages so far, or a request with them and its tools, in any format that `import` reads. */
  record(conversation: string, messages: object): Promise<void>;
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
  if (options) checkNames(options, troublesOf(options.onWarning).warn);
  return ownMemory(options);
};

/** With what our own servers need of it. */
export interface OwnMemory extends Memory {
  /** False when it is off, or serves a file with no store. */
  readonly records: boolean;
  /** For an error of the store, which is then told once like the memory's own. */
  trouble(error: unknown): void;
}

export function ownMemory(options: MemoryOptions = {}): OwnMemory {
  const warnings = troublesOf(options.onWarning);
  const mode = modeOf(options, warnings.warn);
  const isOff = mode === 'off';
  if (!isOff) checkValues(options);
  const { waitMs = 3000, redact = [] } = options;
  const open = connections(options, warnings.warn);
  const closing = new AbortController();
  const onFailure = warnings.of('store');
  const withStoreDeadline = (): Impatient => impatient('The store', waitMs, onFailure, closing.signal);
  const reading = withStoreDeadline();
  const adviser = adviserOf(
    { ...options, mode, waitMs, ...(isOff && { embedder: 'none' }) },
    // Lessons from a file are served while the store is away.
    { ...open, reading: options.lessons === undefined ? reading : withStoreDeadline() },
    warnings,
    closing.signal,
  );
  const watch = watchIn(options.watch, isOff);
  const watcher = watch && watcherOf(watch, adviser, warnings, closing.signal);
  const recorder = new Recorder({
    open: open.writer,
    redact,
    onFailure,
    onRecovery: () => warnings.recovered('store'),
  });
  const conversations = new Conversations(async (ask) =>
    open.hasStore ? reading(async () => ask(await open.reader())) : undefined,
  );
  const keep = (conversation: Conversation): void => void (open.hasStore && recorder.keep(conversation));
  const safely = async <Result>(work: () => Promise<Result>): Promise<Result | undefined> =>
    isOff ? undefined : work().catch((error) => void warnings.of('request')(error));
  const store = (): Promise<Store> => recorder.flush().then(open.patient);

  return {
    mode,
    records: open.hasStore && !isOff,
    trouble: onFailure,
    ...turnsOf({ conversations, adviser, watcher, keep }, { isOff, warnings }),
    async recall(input, { conversation: given } = {}) {
      const id = nameIn(given);
      const note = await safely(async () => {
        if (typeof input !== 'string')
          throw new UsageError("`recall` takes the user's message, as a string.");
        const conversation = id === undefined ? new Conversation() : await conversations.named(id);
        // With no conversation nothing is recorded, so nothing may be withheld or tried out.
        const own = id === undefined ? { ...adviser, holdout: 0 } : adviser;
        const [note] = (await notesFor(conversation, [input], own)).notes;
        if (id !== undefined) keep(conversation);
        return note?.shadow || adviser.shadow ? undefined : note;
      });
      return { advice: note?.text ?? '', lessons: note?.exposures.map(({ lesson }) => lesson) ?? [] };
    },

    record: (given, messages) =>
      safely(async () => {
        const id = nameIn(given);
        if (id === undefined) throw new UsageError("`record` takes the conversation's id first.");
        const { prompt, tools, model, user } = exchangeOf(messages as JsonObject, undefined);
        const steps = stepsOf(prompt);
        const conversation = await conversations.named(id, steps);
        conversation.add(steps, [], { tools, model, user });
        keep(conversations.hold(conversation));
      }),

    async report(given, outcome) {
      if (isOff || !open.hasStore) return false;
      const id = nameIn(given);
      if (id === undefined) {
        warnings.warn("`report` takes the conversation's id first. This outcome was not stored.");
        return false;
      }
      const verdict = verdictIn(outcome, warnings.warn);
      if (verdict) recorder.report(id, verdict, referenceIn(outcome, warnings.warn));
      conversations.settle(id);
      return verdict !== undefined && !recorder.isFailing && inTime(Math.min(waitMs, 1000), recorder.flush());
    },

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

function inTime(ms: number, done: Promise<boolean>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    void done.then(resolve).then(() => clearTimeout(timer));
  });
}
