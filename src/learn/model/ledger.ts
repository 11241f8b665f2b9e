import { Waiting } from '../../core/errors.js';
import type { Emit } from '../../core/events.js';
import type { Kept } from '../write/keep-lessons.js';
import type { ModelContext } from './context.js';

type Dropped = { item: string; reason: string };

/** A unit's result with what went wrong on the way, which has to travel with it from whichever process met it. */
export interface Attempted<Value> {
  /** Absent where a budget, an outage or a batch that is not back kept the unit from its work. */
  value?: Value;
  error?: string;
  /** The ids of requests that wait in a batch file. */
  waiting: string[];
  dropped: Dropped[];
}

/** Does a piece of work that calls a model. Only wrong usage and an abort throw. */
export async function attempted<Value>(
  context: ModelContext,
  work: (context: ModelContext) => Promise<Value>,
): Promise<Attempted<Value>> {
  const noted: Attempted<Value> = { waiting: [], dropped: [] };
  const emit: Emit = (event) => {
    if (event.type === 'item_dropped') noted.dropped.push({ item: event.item, reason: event.reason });
    if (event.type === 'request_waiting') noted.waiting.push(event.id);
    context.scope.emit(event);
  };
  const scope = { ...context.scope, emit };
  const outcome = await context.breaker.attempt(async () => ({ value: await work({ ...context, scope }) }));
  scope.signal.throwIfAborted();
  return { ...noted, ...outcome };
}

/** Does each in turn. With a batch, all of them put their requests into this round before the first `Waiting` is thrown. */
export async function eachInTurn<Item, Value>(
  items: readonly Item[],
  work: (item: Item, at: number) => Promise<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  let waiting: Waiting | undefined;
  for (const [at, item] of items.entries()) {
    try {
      values.push(await work(item, at));
    } catch (error) {
      if (!(error instanceof Waiting)) throw error;
      waiting ??= error;
    }
  }
  if (waiting) throw waiting;
  return values;
}

export interface ModelOutcome {
  read: number;
  judged: number;
  kept: Kept[];
  screened: { type: string; reason: string }[];
  dropped: Dropped[];
  /** Requests that wait in a batch file. */
  waiting: number;
  /** Pieces of work that are left for the next job, and why the first one is. */
  errors: number;
  stopped?: string;
}

/** Adds up what a model has done and left undone, over all phases. */
export class ModelLedger {
  readonly work: ModelOutcome = {
    read: 0,
    judged: 0,
    kept: [],
    screened: [],
    dropped: [],
    waiting: 0,
    errors: 0,
  };
  readonly #hasModel: boolean;
  readonly #waiting = new Set<string>();

  constructor(hasModel: boolean) {
    this.#hasModel = hasModel;
  }

  /** A phase needs the replies of the one before it, so none begins while a batch is out. */
  get canGoOn(): boolean {
    return this.#hasModel && this.#waiting.size === 0;
  }

  /** Notes what went wrong, and gives the values of the rest. */
  valuesOf<Value>(results: readonly Attempted<Value>[]): Value[] {
    for (const { error, dropped, waiting } of results) {
      this.work.dropped.push(...dropped);
      for (const id of waiting) this.#waiting.add(id);
      if (error !== undefined) this.work.errors += 1;
      if (waiting.length === 0) this.work.stopped ??= error;
    }
    this.work.waiting = this.#waiting.size;
    return results.filter(({ error }) => error === undefined).map(({ value }) => value as Value);
  }
}
