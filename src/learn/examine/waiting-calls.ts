import type { Step } from '../../core/trial.js';

interface Waiting<Call> {
  call: Call;
  isOver: boolean;
}

class Queue<Call> {
  readonly items: Waiting<Call>[] = [];
  #next = 0;

  first(): Waiting<Call> | undefined {
    while (this.items[this.#next]?.isOver) this.#next++;
    return this.items[this.#next];
  }
}

/** The calls that have no result yet. Sources reuse and lose ids, so a result falls back on its tool's name, then on its place. */
export class WaitingCalls<Call extends { name: string }> {
  readonly #all = new Queue<Call>();
  readonly #byId = new Map<string | undefined, Queue<Call>>();
  readonly #byName = new Map<string | undefined, Queue<Call>>();

  add(id: string, call: Call): void {
    const waiting = { call, isOver: false };
    for (const queue of [this.#all, queueIn(this.#byId, id), queueIn(this.#byName, call.name)])
      queue.items.push(waiting);
  }

  /** A later step uses this id again, so the earlier calls with it will get no result. */
  abandon(id: string): void {
    for (const waiting of this.#byId.get(id)?.items ?? []) waiting.isOver = true;
    this.#byId.delete(id);
  }

  /** Takes the call that a result answers. */
  take(result: Step['result']): Call | undefined {
    const fallback = result?.name ? this.#byName.get(result.name) : this.#all;
    const waiting = this.#byId.get(result?.callId)?.first() ?? fallback?.first();
    if (waiting) waiting.isOver = true;
    return waiting?.call;
  }
}

function queueIn<Call>(queues: Map<string | undefined, Queue<Call>>, key: string): Queue<Call> {
  const queue = queues.get(key) ?? new Queue<Call>();
  queues.set(key, queue);
  return queue;
}
