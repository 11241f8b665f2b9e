import PQueue from 'p-queue';
import type { Executor, Units } from '../../core/executor.js';

/** After a unit throws, no more are started, and those under way are allowed to end before the error is passed on. */
export function inProcess<U extends Units>(units: U, concurrency = 1): Executor<U> {
  const queue = new PQueue({ concurrency });
  return {
    async map(name, inputs) {
      const unit = units[name] as (input: unknown) => Promise<never>;
      const results: never[] = [];
      const errors: unknown[] = [];
      const running = new Set<Promise<unknown>>();
      for (const [at, input] of inputs.entries()) {
        await queue.onSizeLessThan(concurrency);
        const work: Promise<unknown> = queue
          .add(async () => {
            try {
              if (errors.length === 0) results[at] = await unit(input);
            } catch (error) {
              errors.push(error);
            }
          })
          .finally(() => running.delete(work));
        running.add(work);
      }
      await Promise.all(running);
      if (errors.length > 0) throw errors[0];
      return results;
    },
  };
}
