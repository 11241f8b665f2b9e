import type { Scene, Tool } from '../../../core/scene.js';
import { normalised, overlap } from '../../evaluators/match.js';
import { type Passage, textOf } from './questions.js';

/** ReAct's two tools, over a question's own passages in place of Wikipedia. */
export function openLibrary(passages: readonly Passage[]): Scene {
  let open: Passage | undefined;

  function search(query: string): string {
    const [best] = passages
      .map((passage) => ({ passage, score: relevance(query, passage) }))
      .sort((a, b) => b.score - a.score);
    if (!best?.score)
      return `Nothing found. The pages are: ${passages.map(({ title }) => title).join('; ')}.`;
    open = best.passage;
    return `${open.title}: ${textOf(open)}`;
  }

  function lookup(keyword: string): string {
    if (!open) throw new Error('No page is open. Search first.');
    const found = open.sentences.filter((sentence) => sentence.toLowerCase().includes(keyword.toLowerCase()));
    return found.length > 0 ? textOf({ ...open, sentences: found }) : `${open.title} does not mention that.`;
  }

  return {
    tools: [
      // Opening a page changes what `lookup` reads, so a replay has to search again.
      tool('search', 'title', 'write', 'Read the page that best matches a name.', search),
      tool('lookup', 'keyword', 'read', 'Read the sentences of the last page that hold a keyword.', lookup),
    ],
  };
}

/** A matching title counts most. Words found in the text settle the rest. */
function relevance(query: string, passage: Passage): number {
  const asked = normalised(query);
  const text = new Set(normalised(textOf(passage)).split(' '));
  const words = asked.split(' ');
  return (
    2 * overlap(asked, normalised(passage.title)) +
    words.filter((word) => text.has(word)).length / words.length
  );
}

function tool(
  name: string,
  argument: string,
  effect: Tool['effect'],
  description: string,
  run: (text: string) => string,
): Tool {
  return {
    name,
    description,
    effect,
    parameters: { type: 'object', properties: { [argument]: { type: 'string' } }, required: [argument] },
    run({ [argument]: text }) {
      if (typeof text !== 'string' || !text.trim()) throw new Error(`Give a ${argument}.`);
      return run(text.trim());
    },
  };
}
