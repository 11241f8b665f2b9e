import type { Journal } from '../../../core/job.js';
import { vectorIn, vectorText } from '../../parsing/vector-text.js';
import { journalKey } from '../journalled.js';
import { type Encoder, unitVectors } from './encoder.js';

/** Redaction leaves a data URL alone, and might take part of bare base64 for a key. */
const prefix = 'data:application/octet-stream;base64,';

/** Asks only for texts that the journal has no vector for, whatever list or place they first came in. */
export function remembered(encoder: Encoder, journal: Journal): Encoder {
  const keyOf = (text: string): string => journalKey('embedding', encoder.name, text);
  return {
    ...encoder,
    async encode(texts, scope) {
      const known = new Map<string, Float32Array>();
      const missing: string[] = [];
      for (const text of new Set(texts)) {
        const entry = await journal.read(keyOf(text));
        if (entry?.done) known.set(text, vectorIn((entry.value as string).slice(prefix.length)));
        else missing.push(text);
      }
      const fresh = missing.length > 0 ? await unitVectors(encoder, missing, scope) : [];
      for (const [at, text] of missing.entries()) {
        const vector = fresh[at] as Float32Array;
        known.set(text, vector);
        await journal.write(keyOf(text), prefix + vectorText(vector));
      }
      return { vectors: texts.map((text) => known.get(text) as Float32Array) };
    },
  };
}
