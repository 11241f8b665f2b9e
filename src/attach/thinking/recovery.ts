import { fingerprint, type JsonObject } from '../../core/json.js';
import type { Path } from '../../platform/parsing/json-insert.js';
import { listOf, objectOf } from '../../traces/values.js';
import { type SignedBlock, signedBlocksIn } from './signed-blocks.js';

const mismatch = /bound to a different conversation/;
const mostRemembered = 100_000;

export interface Sending<Result> {
  /** As it will be sent, with our inserts. */
  request: JsonObject;
  /** Sends it without the list items at these paths. */
  send(omitted: readonly Path[]): Promise<Result>;
  /** The text of the provider's refusal, if the result is one. */
  refusalIn(result: Result): string | undefined | Promise<string | undefined>;
  /** A count may be of a mere part of the conversation, so its refusal says nothing about the whole. */
  isCount?: boolean;
}

/**
 * Once advice that stood before a thinking block is gone, the provider refuses that block and all after it.
 * The request is then sent without them, and so are later ones, which keeps the blocks made since valid.
 */
export class ThinkingRecovery {
  readonly #refused = new Set<string>();
  readonly #onRecovery: () => void;

  constructor(onRecovery: () => void) {
    this.#onRecovery = onRecovery;
  }

  async send<Result>({ request, send, refusalIn, isCount }: Sending<Result>): Promise<Result> {
    const blocks = signedBlocksIn(request);
    if (blocks.length === 0) return send([]);
    // A side request with a prompt of its own must not cost the conversation its blocks.
    const context = fingerprint(request.system ?? null, 8);
    const keyOf = ({ id, path }: SignedBlock): string => `${context} ${path[1]} ${id}`;
    let omitted = blocks.filter((block) => this.#refused.has(keyOf(block)));

    for (let retries = 0; ; retries++) {
      const result = await send(pathsOf(omitted, request));
      const refusal = (await refusalIn(result)) ?? '';
      if (!mismatch.test(refusal)) {
        if (retries > 0 && !isCount) this.#remember(omitted.map(keyOf));
        return result;
      }
      if (omitted.length === blocks.length) return result;
      // An adapter's messages may be numbered otherwise than the provider's, so the second retry omits every block.
      const from = retries === 0 ? Number(/messages\.(\d+)\./.exec(refusal)?.[1] ?? 0) : 0;
      const known = new Set(omitted);
      const more = blocks.filter((block) => known.has(block) || block.path[1] >= from);
      omitted = more.length > omitted.length ? more : blocks;
    }
  }

  /** The same, for a call that throws the provider's refusal. */
  async call<Result>(
    request: JsonObject,
    call: (omitted: readonly Path[]) => PromiseLike<Result> | Result,
  ): Promise<Result> {
    const settled = await this.send<PromiseSettledResult<Result>>({
      request,
      send: async (omitted) => (await Promise.allSettled([(async () => call(omitted))()]))[0],
      refusalIn: (one) => (one.status === 'rejected' ? wordsOfError(one.reason) : undefined),
    });
    if (settled.status === 'rejected') throw settled.reason;
    return settled.value;
  }

  #remember(keys: readonly string[]): void {
    for (const key of keys) this.#refused.add(key);
    for (const oldest of this.#refused) {
      if (this.#refused.size <= mostRemembered) break;
      this.#refused.delete(oldest);
    }
    this.#onRecovery();
  }
}

/** A message that would be left empty goes as a whole, since the provider refuses an empty one. */
function pathsOf(blocks: readonly SignedBlock[], request: JsonObject): Path[] {
  const counts = new Map<number, number>();
  for (const { path } of blocks)
    if (path[2] === 'content') counts.set(path[1], (counts.get(path[1]) ?? 0) + 1);
  return blocks.map(({ path }) => {
    const [key, at] = path;
    const { content, tool_calls: calls } = objectOf(listOf(request[key])[at]);
    const isEmptied = counts.get(at) === listOf(content).length && listOf(calls).length === 0;
    return isEmptied ? [key, at] : path;
  });
}

function wordsOfError(error: unknown): string {
  const { message, responseBody, cause } = Object(error);
  return `${message} ${responseBody} ${Object(cause).message}`;
}
