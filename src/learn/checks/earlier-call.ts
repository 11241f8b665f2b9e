import type { Json } from '../../core/json.js';
import { parseJson } from '../../platform/parsing/json-text.js';

/** An item of `calls`. A check reads its own fields, and nothing else of it. */
export class EarlierCall {
  failed = false;
  /** Parsed where it is JSON, and null until there is one. */
  declare readonly result: Json;
  #result: Json = null;
  #unparsed?: string;

  /** Most results are never read, so none is parsed until it is. */
  static readonly #lazyResult: PropertyDescriptor = {
    enumerable: true,
    get(this: EarlierCall): Json {
      if (this.#unparsed !== undefined) this.#result = resultIn(this.#unparsed);
      this.#unparsed = undefined;
      return this.#result;
    },
  };

  constructor(
    readonly name: string,
    readonly args: Json,
  ) {
    Object.defineProperty(this, 'result', EarlierCall.#lazyResult);
  }

  answer(text: string, failed: boolean): void {
    this.#unparsed = text;
    this.failed = failed;
  }
}

const mayBeJson = /^\s*(?:[[{"]|-?\d[\d.e+-]*\s*$|(?:true|false|null)\s*$)/;

export function resultIn(text: string): Json {
  const parsed = mayBeJson.test(text) ? parseJson(text) : undefined;
  return parsed === undefined ? text : parsed;
}
