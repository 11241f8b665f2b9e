import type { Journal } from '../../core/job.js';

const mostKept = 10_000;

/**
 * The store redacts what looks like a secret, which can be part of a right answer. This gives back the
 * latest entries as they were written, so that every method gets the first attempt that the first one got.
 */
export function verbatim(journal: Journal): Journal {
  const latest = new Map<string, string>();
  return {
    intend: (key) => journal.intend(key),
    async read(key) {
      const text = latest.get(key);
      return text === undefined ? journal.read(key) : { done: true, value: JSON.parse(text) };
    },
    async write(key, value) {
      await journal.write(key, value);
      latest.set(key, JSON.stringify(value ?? null));
      const [oldest = ''] = latest.keys();
      if (latest.size > mostKept) latest.delete(oldest);
    },
    forget(key) {
      latest.delete(key);
      return journal.forget(key);
    },
  };
}
