import { UsageError } from '../../core/errors.js';
import { fingerprint } from '../../core/json.js';
import type { Task } from '../../core/trial.js';

export interface Split<T> {
  train: T[];
  test: T[];
}

/**
 * Sets `size` tasks aside for training. The order of the file plays no part, and tasks with the same
 * input stay on one side, which may make that side larger.
 */
export function seededSplit<T extends Task>(tasks: readonly T[], size: number, seed: number): Split<T> {
  const drawn = tasks
    .map(inputKey)
    .map((key) => ({ key, draw: fingerprint([seed, key]) }))
    .sort((a, b) => (a.draw < b.draw ? -1 : 1))
    .slice(0, size);
  return splitBy(
    tasks,
    drawn.map(({ key }) => key),
  );
}

/** Takes the `inputKey` of each training task. */
export function splitBy<T extends Task>(tasks: readonly T[], keys: readonly string[]): Split<T> {
  const training = new Set(keys);
  return {
    train: tasks.filter((task) => training.has(inputKey(task))),
    test: tasks.filter((task) => !training.has(inputKey(task))),
  };
}

/** A lesson that is tested on its own source proves nothing. */
export function checkSplit({ train, test }: Split<Task>): void {
  if (train.length === 0 || test.length === 0) {
    throw new UsageError(
      `A learning phase needs tasks to learn from and others to be tested on, but there are ${train.length} for training and ${test.length} for the test. Add tasks, or change --train.`,
    );
  }
  const seen = new Map(train.map((task) => [inputKey(task), task]));
  const twin = test.find((task) => seen.has(inputKey(task)));
  if (!twin) return;
  throw new UsageError(
    `Test task ${twin.id} has the same input as training task ${seen.get(inputKey(twin))?.id}. Test on another --split, or take one of them out.`,
  );
}

/** Equal for inputs that differ only in case and spacing. */
export function inputKey({ input, listedAs = input }: Task): string {
  return fingerprint(listedAs.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim());
}
