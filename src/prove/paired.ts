import type { Changes, Decision, PairedProof, Sides } from '../core/proof.js';
import { promotable, SequentialTest } from '../lessons/holdout/sequential-test.js';

/** What came of one task, or of one replayed step, with some advice. */
export interface Result {
  /** Null where it could not be judged. */
  passed: boolean | null;
  /** Whether its right answer changes anything. */
  needs?: keyof PairedProof['needs'];
}

export type Pair<Side = Result> = Sides<Side> & { placebo?: Side };

/** 1 where the first is better, -1 where it is worse. A side that could not be judged makes a tie. */
export const gain = (one: Result, other: Result): number =>
  one.passed === null || other.passed === null ? 0 : Number(one.passed) - Number(other.passed);

export function changesIn(pairs: readonly Pair[]): Changes {
  const count = (sign: number): number =>
    pairs.filter((pair) => gain(pair.with, pair.without) === sign).length;
  return { pairs: pairs.length, fixed: count(1), broken: count(-1) };
}

/** Tasks that need an action may be rare, so a lesson waits for this many before it is promoted. */
const fewestActions = 8;

/** One lesson, or one set, against going without. */
export class PairedExperiment {
  readonly test = new SequentialTest();
  overPlacebo?: SequentialTest;
  readonly #actions = { pairs: 0, gain: 0 };

  add({ with: taught, without, placebo }: Pair): this {
    this.test.add({ value: gain(taught, without), low: -1, high: 1 });
    if (without.needs === 'action') {
      this.#actions.pairs++;
      this.#actions.gain += gain(taught, without);
    }
    if (!placebo) return this;
    this.overPlacebo ??= new SequentialTest();
    this.overPlacebo.add({ value: gain(taught, placebo), low: -1, high: 1 });
    return this;
  }

  /** It has to beat both controls, so the weaker evidence counts. */
  get p(): number {
    return Math.max(this.test.p, this.overPlacebo?.p ?? 0);
  }

  /** Where doing nothing often passes, "never do it" raises the mean while it breaks the tasks that need doing. */
  get blocksActions(): boolean {
    return this.#actions.gain < 0;
  }

  get hasMetActions(): boolean {
    return this.#actions.pairs >= fewestActions;
  }
}

/** The experiments of one job are one family, those that are settled included. */
export function decisionsOf(experiments: readonly PairedExperiment[]): Decision[] {
  const helps = promotable(experiments.map(({ p }) => p));
  return experiments.map(({ test, blocksActions }, at) =>
    helps[at] && !blocksActions ? 'helps' : test.standing(),
  );
}
