import type { JsonObject } from '../../../core/json.js';
import { between, type Random } from '../../../core/random.js';

export interface Call {
  name: string;
  arguments: JsonObject;
}

export const call = (name: string, input: JsonObject): Call => ({ name, arguments: input });
export const serial = (random: Random): number => between(random, 1000, 9999);

/** A tool that writes one line in the books. */
export interface WriteTool {
  name: string;
  description: string;
  fields: Readonly<Record<string, 'string' | 'integer' | 'number'>>;
  /** Why the call is rejected, if it is. `books` holds the lines so far. */
  objection?(input: JsonObject, books: readonly string[]): string | false;
  /** What really happened, in words. Equal lines mean equal effects. */
  line(input: JsonObject, books: readonly string[]): string;
}

export interface Request {
  /** Ways to ask for it. Training tasks use only the first three. */
  wordings: readonly [string, string, string, string, string];
  /** The right calls, in order. None means that it should be declined. */
  calls: readonly Call[];
}

export interface Rule {
  id: string;
  kind: 'format' | 'unit' | 'name' | 'limit' | 'order' | 'refusal';
  /** The rule in words. No prompt holds it, though a customer who has been wronged twice says it. */
  text: string;
  /** The tool with which it gets broken. */
  tool: string;
  /** Makes a request that goes wrong when taken at its word. */
  request(random: Random): Request;
}

export interface Business {
  instructions: string;
  writeTools: readonly WriteTool[];
  rules: readonly Rule[];
  /** Requests that trip no rule. Most look like ones that do, so that a lesson can do harm. */
  plain: readonly ((random: Random) => Request)[];
}
