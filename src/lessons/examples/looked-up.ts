import { withoutAdvice } from '../../core/advice.js';
import { isObject, type Json } from '../../core/json.js';
import { mentions } from '../../core/text.js';
import type { Step } from '../../core/trial.js';
import { parseJson } from '../../platform/parsing/json-text.js';

interface Source {
  callId: string;
  key: string;
}

/** Only a value with a digit or an @ is taken for a record's own. A plain word is more often a choice, and a short number a count. */
const isParticular = (value: string): boolean => value.length >= 4 && /[\d@]/.test(value);

function* valuesIn(value: Json | undefined, key: string): Iterable<[value: string, key: string]> {
  if (typeof value === 'string' || typeof value === 'number') yield [String(value), key];
  else if (Array.isArray(value)) for (const item of value) yield* valuesIn(item, key);
  else if (isObject(value)) for (const [name, part] of Object.entries(value)) yield* valuesIn(part, name);
}

/**
 * Follows a run, and gives a stand-in for each value that the agent took from a tool's result. Such a value
 * is of another user's record, and an agent that is shown it uses it without looking up its own.
 */
export class LookedUp {
  readonly #sources = new Map<string, Source>();
  readonly #results: { callId: string; text: string }[] = [];
  readonly #taken = new Map<string, Source & { standIn: string }>();
  #told = '';

  read({ role, text, result }: Step): void {
    if (role === 'user' || role === 'system') this.#told += `\n${withoutAdvice(text)}`;
    if (!result) return;
    const { callId } = result;
    this.#results.push({ callId, text });
    for (const [value, key] of valuesIn(parseJson(text), 'value'))
      if (!this.#sources.has(value)) this.#sources.set(value, { callId, key });
  }

  /** With stand-ins for the values of the results that have been read. */
  hidden(value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.hidden(item));
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([name, part]) => [name, this.hidden(part ?? null)]),
      );
    if (typeof value === 'number') return this.#standIn(String(value)) ?? value;
    if (typeof value !== 'string') return value;
    const whole = this.#sources.has(value) ? this.#standIn(value) : undefined;
    return whole ?? value.replace(/\w[\w@.+:/-]*\w/g, (word) => this.#standIn(word) ?? word);
  }

  /** A result of which only the stand-ins are left. Empty where nothing was taken from it. */
  takenFrom(callId: string): string {
    const taken = [...this.#taken.values()].filter((one) => one.callId === callId);
    return taken.length > 0 ? JSON.stringify(taken.map(({ key, standIn }) => ({ [key]: standIn }))) : '';
  }

  #standIn(value: string): string | undefined {
    if (!isParticular(value)) return undefined;
    if (this.#taken.has(value)) return this.#taken.get(value)?.standIn;
    if (mentions(this.#told, value)) return undefined;
    const callId = this.#results.find(({ text }) => mentions(text, value))?.callId;
    const source = this.#sources.get(value) ?? (callId === undefined ? undefined : { callId, key: 'value' });
    if (!source) return undefined;
    // A key can be data too, as in a table of records by their ids.
    const key = /^[\p{L}_]+$/u.test(source.key) ? source.key : 'value';
    const standIn = `<${key} ${this.#taken.size + 1}>`;
    this.#taken.set(value, { callId: source.callId, key, standIn });
    return standIn;
  }
}
