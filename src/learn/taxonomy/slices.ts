import { unique } from '../../core/lists.js';
import type { TraceHead } from '../../core/store.js';

/** Which runs to set against the others. Give `since` or `by`. */
export interface Slicing {
  /** ISO 8601, in UTC. */
  since?: string;
  by?: 'model' | 'tag';
  /** With `by`: only this model or tag is tested, which takes less evidence than testing all. */
  only?: string;
}

/** Runs, and the same with each task weighing 1 in all, since its trials tend to fail alike. */
interface Amount {
  runs: number;
  tasks: number;
}

/** Some runs, and those among them that have each type. */
export class Side {
  readonly size: Amount = { runs: 0, tasks: 0 };
  readonly types = new Map<string, Amount>();

  of(type: string): Amount {
    return this.types.get(type) ?? { runs: 0, tasks: 0 };
  }

  addRun(types: readonly string[]): void {
    this.size.runs++;
    for (const type of types) this.#add(type, 1, 0);
  }

  /** Adds, or with a `sign` of -1 takes away, the runs of one task. */
  addTask(task: Side, sign = 1): void {
    if (task.size.runs === 0) return;
    this.size.runs += sign * task.size.runs;
    this.size.tasks += sign;
    for (const [type, { runs }] of task.types) this.#add(type, sign * runs, (sign * runs) / task.size.runs);
  }

  /** `part` may hold negative amounts. */
  plus(part: Side, sign = 1): Side {
    const sum = new Side();
    for (const [side, factor] of [
      [this, 1],
      [part, sign],
    ] as const) {
      sum.size.runs += factor * side.size.runs;
      sum.size.tasks += factor * side.size.tasks;
      for (const [type, { runs, tasks }] of side.types) sum.#add(type, factor * runs, factor * tasks);
    }
    return sum;
  }

  #add(type: string, runs: number, tasks: number): void {
    const sum = this.of(type);
    this.types.set(type, { runs: sum.runs + runs, tasks: sum.tasks + tasks });
  }
}

export interface Slice {
  name: string;
  /** When its earliest run began. */
  first: string;
  inside: Side;
  outside: Side;
}

/** A tag may be different for every run. Runs come in no order of tags, so the common ones are met early. */
const mostSlices = 200;

/** Counts each slice and the runs outside it in one pass. The trials of a task must come together. */
export class Slices {
  readonly #slicing: Slicing;
  readonly #all = new Side();
  /** Until `close`, `outside` holds only its difference from all the runs. */
  readonly #slices = new Map<string, Slice>();
  #task = { key: '', all: new Side(), slices: new Map<Slice, Side>() };

  constructor(slicing: Slicing) {
    this.#slicing = slicing;
  }

  add(head: TraceHead, types: readonly string[]): void {
    if (head.taskKey !== this.#task.key) this.#nextTask(head.taskKey);
    this.#task.all.addRun(types);
    for (const name of this.#namesOf(head)) {
      if (!this.#slices.has(name) && (this.#slices.size < mostSlices || name === this.#slicing.only))
        this.#slices.set(name, { name, first: head.at, inside: new Side(), outside: new Side() });
      const slice = this.#slices.get(name);
      if (!slice) continue;
      if (head.at < slice.first) slice.first = head.at;
      const part = this.#task.slices.get(slice) ?? new Side();
      this.#task.slices.set(slice, part);
      part.addRun(types);
    }
  }

  close(): Slice[] {
    this.#nextTask('');
    return [...this.#slices.values()].map((slice) => ({ ...slice, outside: this.#all.plus(slice.outside) }));
  }

  #namesOf({ at, model, tags = [] }: TraceHead): readonly string[] {
    const { since, by } = this.#slicing;
    if (since) return [at < since ? 'before' : 'since'];
    return by === 'tag' ? unique(tags) : model ? [model] : [];
  }

  #nextTask(key: string): void {
    const { all, slices } = this.#task;
    this.#all.addTask(all);
    for (const [{ inside, outside }, part] of slices) {
      inside.addTask(part);
      outside.addTask(all, -1);
      outside.addTask(all.plus(part, -1));
    }
    this.#task = { key, all: new Side(), slices: new Map() };
  }
}
