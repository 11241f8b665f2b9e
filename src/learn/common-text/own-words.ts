import { unique } from '../../core/lists.js';
import { formsOf } from './lexicon.js';
import { remembered } from './remembered.js';
import type { RunText } from './run-text.js';
import type { SetUpText } from './set-up.js';
import { ofDifferentUsers, severalUsers } from './users.js';

/** Tells whether a word stands in the prompt or the tools that the evidence's agent gives to all its users. */
export function ownWordsOf(evidence: readonly RunText[], runs: readonly RunText[]): (key: string) => boolean {
  const groups = unique(evidence.map(({ setUp }) => setUp.toolNames)).flatMap((toolNames) => {
    const withTools = (some: readonly RunText[]): RunText[] =>
      some.filter(({ setUp }) => setUp.toolNames === toolNames);
    const peers = withTools(runs);
    const schemas = unique(peers.map(({ setUp }) => setUp.schemas));
    return [schemas, ...promptsOf(withTools(evidence)).map((prompt) => versionsOf(prompt, peers))];
  });
  const toolWords = new Set(runs.flatMap((run) => [...run.toolWords]));
  const isOwn = (key: string): boolean =>
    groups.some((texts) => texts.every(({ words }) => words.has(key))) || toolWords.has(key);
  return remembered((key: string) => formsOf(key).some(isOwn));
}

const promptsOf = (runs: readonly RunText[]): SetUpText[] =>
  unique(runs.flatMap(({ setUp }) => setUp.prompt ?? []));

/**
 * The prompts that all have to hold a word. A prompt can hold its user's profile, so that is every like one,
 * unless several users are known to have had this very prompt.
 */
function versionsOf(prompt: SetUpText, peers: readonly RunText[]): SetUpText[] {
  const known = peers.filter(({ setUp, identity }) => setUp.prompt === prompt && identity.length > 0);
  if (ofDifferentUsers(known, severalUsers, ({ identity }) => identity)) return [prompt];
  return promptsOf(peers).filter((other) => isAlike(prompt, other));
}

function isAlike(first: SetUpText, second: SetUpText): boolean {
  if (first.opening === second.opening) return true;
  const shared = [...first.words].filter((key) => second.words.has(key)).length;
  return 2 * shared >= Math.min(first.words.size, second.words.size);
}
