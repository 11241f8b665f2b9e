import type { Journal } from '../../core/job.js';
import { fingerprint } from '../../core/json.js';
import type { Model, Reply } from '../../core/model.js';
import { redactedJson } from '../redaction/redact.js';

/** Answers from the journal what this job has already asked from the same place. */
export function journalled(model: Model, journal: Journal): Model {
  return {
    ...model,
    async generate(request, scope) {
      const key = journalKey('model', model.name, scope.path, request);
      const entry = await journal.read(key);
      if (entry?.done) return { ...(entry.value as Reply), replayed: true };
      const reply = await model.generate(request, scope);
      await journal.write(key, reply);
      return reply;
    },
  };
}

/** Replayed values come back redacted, so a key must not depend on a secret's letters. */
export function journalKey(...parts: unknown[]): string {
  return fingerprint(JSON.parse(redactedJson(parts)));
}
