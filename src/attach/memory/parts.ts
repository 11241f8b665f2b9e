import type { Conversation } from '../conversation/conversation.js';
import { Conversations } from '../conversation/conversations.js';
import { deadlineFor, type WithinDeadline } from '../conversation/deadline.js';
import { Recorder } from '../conversation/recorder.js';
import { adviserOf } from './adviser.js';
import { connections } from './connections.js';
import { checkValues, type MemoryOptions, modeOf } from './options.js';
import { warningsOf } from './warnings.js';
import { watcherOf, watchIn } from './watcher.js';

export type MemoryParts = ReturnType<typeof memoryParts>;

/** Checks the options, and builds what a memory's methods share. It opens nothing. */
export function memoryParts(options: MemoryOptions) {
  const warnings = warningsOf(options.onWarning);
  const mode = modeOf(options, warnings.warn);
  const isOff = mode === 'off';
  if (!isOff) checkValues(options);
  const { waitMs = 3000, redact = [] } = options;
  const open = connections(options, warnings.warn);
  const closing = new AbortController();
  const onFailure = warnings.of('store');
  const withStoreDeadline = (): WithinDeadline => deadlineFor('The store', waitMs, onFailure, closing.signal);
  const reading = withStoreDeadline();
  const adviser = adviserOf(
    { ...options, mode, waitMs, ...(isOff && { embedder: 'none' }) },
    // Lessons from a file are served while the store cannot be reached.
    { ...open, reading: options.lessons === undefined ? reading : withStoreDeadline() },
    warnings,
    closing.signal,
  );
  const watch = watchIn(options.watch, isOff);
  const watcher = watcherOf(watch, adviser, warnings, closing.signal);
  const recorder = new Recorder({
    open: open.writer,
    redact,
    onFailure,
    onRecovery: () => warnings.recovered('store'),
  });
  const conversations = new Conversations(async (ask) =>
    open.hasStore ? reading(async () => ask(await open.reader())) : undefined,
  );
  const keep = (conversation: Conversation): void => {
    if (open.hasStore) recorder.keep(conversation);
  };
  return { mode, isOff, waitMs, warnings, open, closing, adviser, watcher, recorder, conversations, keep };
}
