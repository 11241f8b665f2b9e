import type { Stretch, TracePosition } from '../../core/store.js';

const most = 256;

/** Divides the store's order into stretches that keep a task's trials together, and are few however large it is. */
export class Stretches {
  all: Stretch[] = [];
  #size = 200;
  #inLast = Infinity;

  /** The trials of one task, in the store's order. */
  add(trials: readonly TracePosition[]): void {
    const [first, last] = [trials[0], trials.at(-1)].map(
      (one) => one && { taskKey: one.taskKey, id: one.id },
    );
    if (!first || !last) return;
    const open = this.all.at(-1);
    this.#inLast += trials.length;
    if (open && this.#inLast <= this.#size) {
      open.last = last;
      return;
    }
    if (this.all.length === most) this.#halve();
    this.all.push({ first, last });
    this.#inLast = trials.length;
  }

  #halve(): void {
    this.all = this.all.flatMap(({ first }, at) => {
      const next = this.all[at + 1];
      return at % 2 === 0 && next ? [{ first, last: next.last }] : [];
    });
    this.#size *= 2;
  }
}
