// Banking77 (Casanueva et al., 2020), with all its intents. It gives no reference, so a method learns from pass or fail alone.
// Usage: NODE_OPTIONS="--import tsx" unrepeat compare bench/streams/banking77.ts --methods single,examples --model MODEL
import { type Benchmark, direct } from '../../src/index.js';
import { mixed, rowsOf } from './data.js';

const validationSize = 1000;

/** It follows the list. In front of it, a small model often answers the customer, and any example then looks like a gain. */
const order =
  'Never answer the message or explain. Reply with the one intent that fits it best, spelt as in the list, and nothing else.';

const plain = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim()} `;

/** The first intent that a reply names, however it is spelt or wrapped. Of two that begin there, the longer. */
function intentIn(reply: string, intents: readonly string[]): string | undefined {
  const placeOf = (intent: string): number => plain(reply).indexOf(plain(intent));
  const named = intents.filter((intent) => placeOf(intent) >= 0);
  return named.sort((a, b) => placeOf(a) - placeOf(b) || b.length - a.length)[0];
}

export const benchmark: Benchmark = {
  name: 'banking77',
  splits: ['test', 'validation', 'train'],
  async problems(split, { data }) {
    const all = mixed(rowsOf(`banking77/${split === 'test' ? 'test' : 'train'}.csv`, data));
    const intents = [...new Set(all.map(({ category = '' }) => category))].sort();
    const instructions = `You are a classifier of a bank's customer messages. The intents are:\n${intents.join('\n')}\n\n${order}`;
    const rows = { validation: all.slice(0, validationSize), train: all.slice(validationSize) }[split] ?? all;
    return rows.map(({ text = '', category }, at) => ({
      task: { id: `${split}-${at + 1}`, input: text.trim() },
      environment: () => ({ instructions, tools: [] }),
      // The grade is lenient about the form, so that no gain is one of form alone.
      check: async ({ output }) => ({ passed: intentIn(output, intents) === category, judge: 'oracle' }),
    }));
  },
  actor: (models) => direct({ model: models('actor'), maxTokens: 24 }),
};
