import { UsageError } from '../../core/errors.js';
import type { Insert } from '../../platform/parsing/json-insert.js';
import type { Turn } from '../conversation/turn.js';

export interface AttachOptions {
  /**
   * Your own id for the conversation, by which you report its outcome; or a function that gives it at each call.
   * With none, a request continues a conversation only if it begins with all of its messages.
   */
  conversation?: string | (() => string | undefined);
}

/** Otherwise the slip would show only at the first call of the model, as an error of that call. */
export function expectMemory(given: unknown, caller: string): void {
  if (typeof Object(given).turn !== 'function')
    throw new UsageError(`${caller} needs a memory as its first argument: \`${caller}(openMemory(), …)\`.`);
}

export const conversationIn = ({ conversation }: AttachOptions): string | undefined =>
  typeof conversation === 'function' ? conversation() : conversation;

/** The call's own result or error, with the turn ended if it threw. */
export async function during<Result>(
  turn: Pick<Turn, 'end'>,
  call: () => PromiseLike<Result> | Result,
): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    turn.end();
    throw error;
  }
}

/** Calls the model until the guards let its response through. Without a guard, that is once. */
export function untilPassed<Result>(
  turn: Pick<Turn, 'inserts' | 'review' | 'end'>,
  call: (inserts: readonly Insert[]) => PromiseLike<Result> | Result,
  responseOf: (result: Result) => unknown,
  signal?: AbortSignal,
): Promise<Result> {
  return during(turn, async () => {
    for (let { inserts } = turn; ; ) {
      const result = await call(inserts);
      const again = await turn.review?.(await responseOf(result), signal);
      if (!again) return result;
      inserts = again;
    }
  });
}
