import { UsageError } from '../../core/errors.js';

/** A caller in JavaScript may pass a path, a memory, or a promise that was not awaited. */
export function expectStore(given: unknown, caller: string): void {
  if (Object(given).traces) return;
  const files =
    typeof given === 'string' ? ' To fill it from files, call `importTraces(store, readTraces(path))`.' : '';
  throw new UsageError(
    `${caller} takes a store first: \`await openStore()\`, or \`await memory.store()\`.${files}`,
  );
}
