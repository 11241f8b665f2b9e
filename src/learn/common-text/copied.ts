import { leavesOf } from '../../core/json.js';
import { callText } from '../../core/message.js';
import type { Trace } from '../../core/trial.js';
import { stemOf } from '../../platform/language/words.js';
import type { CommonText } from './index.js';
import { lexicon } from './lexicon.js';
import { tokensIn } from './names.js';
import { split } from './split.js';
import { bare, jsonText, keysOf, type Token } from './token.js';

/** A phrase of this many words that a model shares with a run was taken from it. */
const phraseLength = 3;

/** All that a model can have read of a run. */
export function readableIn({ trajectory, reference, verdict }: Trace): string {
  const { task, steps, tools = [] } = trajectory;
  const messages = steps.flatMap(({ text, calls = [] }) => [text, ...calls.map(callText)]);
  const grading = [
    verdict?.feedback ?? '',
    jsonText(reference?.calls ?? []),
    ...leavesOf([reference?.output ?? [], reference?.mentions ?? []]),
  ];
  return [task.input, ...messages, jsonText(tools), ...grading].join('\n').replace(/\\[nrt]/g, '\n');
}

/**
 * Gives the tokens of a model's text that it can have taken from these runs, and that are not common.
 * The commonest English words are the model's own, unless they come in a phrase of the runs. So are the
 * verb forms of a common word, such as "tracking" where a tool is named `track_parcel`.
 */
export function copiedFrom(evidence: readonly Trace[], common: CommonText): (text: string) => Token[] {
  const source = evidence.map(readableIn).join('\n');
  const read = tokensIn(source);
  const phrases = new Set(phrasesOf(read));
  const names = new Set(read.filter(({ kind }) => kind === 'name').map(({ key }) => key));
  const plain = keysOf(split(evidence.map(withoutReplies).map(readableIn).join('\n')));
  const identifiers = read
    .filter(({ kind }) => kind === 'identifier' || kind === 'date')
    .map(({ key }) => bare(key));
  const unknown = keysOf(read.filter(({ kind }) => kind === 'unknown' || kind === 'code'));
  const sourceWords = [...new Set([...names, ...unknown, ...plain])];
  const hasPrivateForm = (key: string): boolean =>
    sourceWords.some((word) => stemOf(word) === stemOf(key) && common.privateIn(word).length > 0);
  const isFormOfCommonWord = ({ key, kind }: Token): boolean =>
    kind === 'word' &&
    !names.has(key) &&
    verbsBehind(key).some((verb) => common.privateIn(verb).length === 0);

  return (text) => {
    const tokens = tokensIn(text);
    const own = phrasesOf(tokens);
    const isInPhrase = (token: Token): boolean => {
      const at = tokens.findIndex((other) => other.at === token.at);
      return own.slice(Math.max(0, at - phraseLength + 1), at + 1).some((phrase) => phrases.has(phrase));
    };
    return common.privateIn(text).filter((token) => {
      const { key, kind } = token;
      // The last four digits of a card identify it too.
      if (kind === 'identifier' || kind === 'date')
        return identifiers.some((other) => other.includes(bare(key)));
      if (kind === 'name' && names.has(key)) return true;
      if (lexicon().basic.has(key) || isFormOfCommonWord(token))
        return isInPhrase(token) && common.privateIn(key).length > 0;
      return hasPrivateForm(key) || identifiers.some((other) => kind !== 'word' && other.includes(key));
    });
  };
}

/** "track" for "tracking", and "price" for "priced". A filler says nothing, so "Wed" does not vouch for "wedding". */
function verbsBehind(key: string): string[] {
  if (!/(?:ing|ed)$/.test(key)) return [];
  const stem = stemOf(key);
  return [stem, `${stem}e`].filter((verb) => stemOf(verb) === stem && split(verb)[0]?.kind === 'word');
}

/** An ordinary word that only the agent used is no user's. */
function withoutReplies({ trajectory, ...trace }: Trace): Trace {
  const steps = trajectory.steps.map((step) => (step.role === 'assistant' ? { ...step, text: '' } : step));
  return { ...trace, trajectory: { ...trajectory, steps } };
}

const phrasesOf = (tokens: readonly Token[]): string[] =>
  tokens.map((_, at) =>
    tokens
      .slice(at, at + phraseLength)
      .map(({ key }) => key)
      .join(' '),
  );
