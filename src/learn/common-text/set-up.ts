import { withoutAdvice } from '../../core/advice.js';
import type { Trajectory } from '../../core/trial.js';
import { lexicon } from './lexicon.js';
import { tokensIn } from './names.js';
import { jsonText, keysOf } from './token.js';

/** A system prompt, or a list of tools. All sets hold the keys of tokens. */
export interface SetUpText {
  /** Its first few words. */
  opening: string;
  words: ReadonlySet<string>;
  /** Its names and identifiers, which are a user's where other runs lack them. */
  names: readonly string[];
}

/** What the agent was given before the user spoke. */
export interface SetUp {
  /** Equal for runs that were offered the same tools. */
  toolNames: string;
  prompt?: SetUpText;
  schemas: SetUpText;
}

const mostCached = 64;

/** Most runs share their prompt and their tools, which it then reads only once. */
export function setUpReader(): (trajectory: Trajectory) => SetUp {
  const cache = new Map<string, SetUpText>();
  function read(text: string): SetUpText {
    if (cache.size >= mostCached) cache.clear();
    const found = cache.get(text) ?? setUpText(text);
    cache.set(text, found);
    return found;
  }
  return ({ steps, tools = [] }) => {
    const prompts = steps.filter(({ role }) => role === 'system').map(({ text }) => withoutAdvice(text));
    return {
      toolNames: JSON.stringify(tools.map(({ name }) => name).sort()),
      prompt: prompts.length > 0 ? read(prompts.join('\n')) : undefined,
      schemas: read(jsonText(tools)),
    };
  };
}

function setUpText(text: string): SetUpText {
  const tokens = tokensIn(text);
  return {
    opening: [...keysOf(tokens.slice(0, 3))].join(' '),
    words: keysOf(tokens),
    names: [
      ...keysOf(
        tokens.filter(
          ({ kind, key }) => kind === 'identifier' || (kind === 'name' && !lexicon().ordinary.has(key)),
        ),
      ),
    ],
  };
}
