import type { Tool } from '../../../core/scene.js';
import { stemsOf } from '../../../platform/language/words.js';
import { clip, sum } from '../../../platform/models/fit.js';
import type { Sandbox } from '../../../platform/sandbox/sandbox.js';
import { passagesOf } from './passages.js';

const taking = (name: string) => ({
  type: 'object',
  properties: { [name]: { type: 'string' } },
  required: [name],
});

/** Runs the model's code where it can harm nothing. */
export function sandboxTool(sandbox: Sandbox, language: string): Tool {
  return {
    name: 'run_code',
    description: `Run a ${language} program, and read what it prints.`,
    parameters: taking('code'),
    effect: 'read',
    async run({ code }, { signal, emit }) {
      const { output, error } = await sandbox(`${code}`, { signal, emit });
      return clip([output.trim(), error].filter(Boolean).join('\n'), 500) || 'It printed nothing.';
    },
  };
}

/** Numbers count, and so does each character of a script that has no spaces. */
const termsOf = (text: string): Set<string> =>
  new Set([...stemsOf(text), ...(text.match(/\d+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu) ?? [])]);

/** Gives the three passages that share most with the query, a rare word counting for more. */
export function searchTool(documents: readonly { name: string; text: string }[]): Tool {
  const passages = documents.flatMap(({ name, text }) =>
    passagesOf(text).map((passage) => ({ text: `${name}: ${passage}`, stems: termsOf(passage) })),
  );
  return {
    name: 'search_documents',
    description: 'Find passages in the reference documents.',
    parameters: taking('query'),
    effect: 'read',
    run({ query }) {
      const weights = [...termsOf(`${query}`)].map((stem) => {
        const holding = passages.filter(({ stems }) => stems.has(stem)).length;
        return { stem, weight: Math.log(1 + passages.length / (holding || 1)) };
      });
      const found = passages
        .map(({ text, stems }) => ({
          text,
          score: sum(weights.map(({ stem, weight }) => (stems.has(stem) ? weight : 0))),
        }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score);
      return (
        found
          .slice(0, 3)
          .map(({ text }) => text)
          .join('\n\n') || 'Nothing found.'
      );
    },
  };
}
