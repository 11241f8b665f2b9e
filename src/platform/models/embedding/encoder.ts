import { Outage } from '../../../core/errors.js';
import type { Model } from '../../../core/model.js';
import type { Scope } from '../../../core/scope.js';

/** One call to an embedding model, as it comes. `embedderOf` does the cutting, batching and scaling. */
export interface Encoder {
  /** Differs whenever the vectors do. */
  readonly name: string;
  readonly tokensPerText: number;
  readonly textsPerCall: number;
  /** Throws as `Model.generate` does. */
  encode(texts: readonly string[], scope: Scope): Promise<Encoded>;
}

export interface Encoded {
  vectors: readonly ArrayLike<number>[];
  /** Absent when the provider reported none. */
  tokens?: number;
}

/**
 * Puts an encoder behind wrappers that were made for models, such as patience and caps, so that both
 * follow one set of rules. They see a call as a message for each text, and a reply with no words.
 */
export function behind(encoder: Encoder, wrap: (model: Model) => Model): Encoder {
  const model = wrap({
    name: encoder.name,
    contextSize: encoder.tokensPerText * encoder.textsPerCall,
    async generate({ messages }, scope) {
      const { vectors, tokens } = await encoder.encode(
        messages.map(({ text }) => text),
        scope,
      );
      const usage = tokens === undefined ? undefined : { inputTokens: tokens, outputTokens: 0 };
      return { text: '', calls: [], finish: 'stop', usage, echo: vectors as number[][] };
    },
  });
  return {
    ...encoder,
    async encode(texts, scope) {
      const messages = texts.map((text) => ({ role: 'user', text }) as const);
      const { echo, usage } = await model.generate({ messages, maxTokens: 0 }, scope);
      return { vectors: echo as number[][], tokens: usage?.inputTokens };
    },
  };
}

/** Scales each vector to length 1. Throws unless there is a sound one for each text. */
export async function unitVectors(
  encoder: Encoder,
  texts: readonly string[],
  scope: Scope,
): Promise<Float32Array[]> {
  const { vectors } = await encoder.encode(texts, scope);
  const unsound = (fault: string): Outage =>
    new Outage(
      'rejected',
      `${encoder.name} gave ${fault}. An embedder gives one list of numbers for each text.`,
    );
  if (!Array.isArray(vectors)) throw unsound('no list');
  if (vectors.length !== texts.length)
    throw unsound(`a list of ${vectors.length} for a list of ${texts.length}`);
  return vectors.map((given) => {
    const vector = Float32Array.from(given ?? []);
    const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
    if (!(length > 0 && length < Infinity)) throw unsound('a vector that is empty, all zeros or not numbers');
    // Scaling twice would move the last bit, and a vector from the journal must equal a fresh one.
    return Math.abs(length - 1) < 1e-6 ? vector : vector.map((value) => value / length);
  });
}
