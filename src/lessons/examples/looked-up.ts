import { withoutAdvice } from '../../core/advice.js';
import { isObject, type Json } from '../../core/json.js';
import type { Step } from '../../core/trial.js';
import { parseJson } from '../../platform/parsing/json-text.js';

interface Source {
  callId: string;
  /** The field that held the value, if one did. */
  key?: string;
}

/** Only a value with a digit or an @ is taken for a record's own. A plain word is more often a choice, and a short number a count. */
const isParticular = (value: string): boolean => value.length >= 4 && /[\d@]/.test(value);

const token = /\w[\w@.+:/-]*\w/g;

/** In lower case, and also in parts, since `88213` may have been taken from `orders/88213` or `A-88213`. */
function tokensIn(text: string): string[] {
  const tokens = text.toLowerCase().match(token) ?? [];
  return tokens.flatMap((one) => [one, ...one.split(/[:/]/), ...one.split(/\W/)]).filter(isParticular);
}

function* valuesIn(value: Json | undefined, key?: string): Iterable<[value: string, key?: string]> {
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
  readonly #taken = new Map<string, Source & { standIn: string }>();
  readonly #told = new Set<string>();

  read({ role, text, result }: Step): void {
    if (role === 'user' || role === 'system')
      for (const one of tokensIn(withoutAdvice(text))) this.#told.add(one);
    if (!result) return;
    const unnamed = tokensIn(text).map((one) => [one, undefined] as const);
    for (const [value, key] of [...valuesIn(parseJson(text)), ...unnamed]) {
      const known = value.toLowerCase();
      if (!this.#sources.has(known)) this.#sources.set(known, { callId: result.callId, key });
    }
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
    return this.#standIn(value) ?? value.replace(token, (word) => this.#standIn(word) ?? word);
  }

  /** A result of which only the stand-ins are left. Empty where nothing was taken from it. */
  takenFrom(callId: string): string {
    const taken = [...this.#taken.values()].filter((one) => one.callId === callId);
    const shown = taken.map(({ key, standIn }) => (key ? { [key]: standIn } : standIn));
    return shown.length > 0 ? JSON.stringify(shown) : '';
  }

  #standIn(given: string): string | undefined {
    const value = given.toLowerCase();
    if (this.#taken.has(value)) return this.#taken.get(value)?.standIn;
    const source = isParticular(value) ? this.#sources.get(value) : undefined;
    if (!source || this.#wasTold(value)) return undefined;
    // A key can be data too, as in a table of records by their ids.
    const key = /^[\p{L}_]+$/u.test(source.key ?? '') ? source.key : undefined;
    const standIn = `<${key ?? (value.includes('@') ? 'address' : 'value')} ${this.#taken.size + 1}>`;
    this.#taken.set(value, { callId: source.callId, key, standIn });
    return standIn;
  }

  #wasTold(value: string): boolean {
    const tokens = (value.match(token) ?? []).filter(isParticular);
    return tokens.length > 0 && tokens.every((one) => this.#told.has(one));
  }
}
