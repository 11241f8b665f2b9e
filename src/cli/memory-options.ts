import { Option } from 'commander';
import { type MemoryOptions, modes } from '../attach/memory/options.js';
import { amount, share, wholeNumber } from './options.js';
import { redactOption } from './trace-input.js';

export type MemoryFlags = Omit<MemoryOptions, 'maxTokens' | 'watch'> & { adviceTokens?: number };

/** For `serve` and `mcp`. `memoryIn` reads them. */
export const memoryOptions = (): Option[] =>
  [
    new Option(
      '--mode <name>',
      '`shadow` records what would be added without adding it; UNREPEAT_MODE can lower the mode; approval guards apply in every mode',
    ).choices(modes),
    new Option(
      '--lessons <file>',
      'serve the lessons in this file from `lessons export`; without --store, nothing is recorded',
    ),
    new Option('--candidates', 'also serve lessons that nobody has approved'),
    new Option(
      '--holdout <share>',
      'withhold each served lesson from this share of conversations, to measure it',
    ).argParser(share),
    new Option(
      '--advice-tokens <n>',
      'the token budget for all advice in a conversation (default: 400, plus 200 for each example)',
    ).argParser(wholeNumber(0)),
    new Option(
      '--embedder <name>',
      'also match lessons by meaning, with this embedding model: local or PROVIDER:NAME',
    ),
    new Option(
      '--similarity <cosine>',
      'the least similarity at which --embedder counts a lesson as relevant (default: 0.3)',
    ).argParser(amount),
    new Option(
      '--reflections <n>',
      'also show up to n reflections on similar failed tasks (default: 0)',
    ).argParser(wholeNumber(0)),
    new Option(
      '--examples <n>',
      "also show up to n similar solved tasks, which may be other users' runs (default: 0)",
    ).argParser(wholeNumber(0)),
    redactOption(),
  ].map((option) => option.helpGroup('What the agent is given:'));

export function memoryIn(flags: MemoryFlags): MemoryOptions {
  const { store, agent, mode, lessons, candidates, adviceTokens, embedder, similarity, reflections, redact } =
    flags;
  return {
    store,
    agent,
    mode,
    lessons,
    candidates,
    holdout: flags.holdout,
    maxTokens: adviceTokens,
    embedder,
    similarity,
    reflections,
    examples: flags.examples,
    redact,
  };
}
