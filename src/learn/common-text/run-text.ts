import { unique } from '../../core/lists.js';
import type { StoredTrace } from '../../core/store.js';
import type { Trajectory } from '../../core/trial.js';
import { actionsOf } from '../examine/actions.js';
import { requestOf } from '../examine/run.js';
import { isForeignText, type Neighbours, neighboursIn } from './foreign.js';
import { lexicon } from './lexicon.js';
import { tokensIn } from './names.js';
import { programWordsOf } from './program-words.js';
import type { SetUp } from './set-up.js';
import { endOf, isIdentifying, jsonText, keysOf, type Token } from './token.js';
import { identityOf, userMarksOf } from './users.js';

/** What one run shows about which text is common. All sets hold the keys of tokens. */
export interface RunText {
  id: string;
  setUp: SetUp;
  /** The words in the names of the tools that it called, and of their arguments, and of its constraints. */
  toolWords: ReadonlySet<string>;
  /** Two runs that share one of these may be the same user's. */
  userMarks: ReadonlySet<string>;
  /** Its user's id, or else the names and addresses that it gives for them. */
  identity: readonly string[];
  /** Whether it has a word as a plain word, and not as a name. */
  hasWord(key: string): boolean;
  /** Where the user writes another language than English: the words on each side of each of their words. */
  foreignWords: ReadonlyMap<string, Neighbours>;
}

interface Passage {
  text: string;
  tokens: Token[];
}

/** Text past this many characters of each kind shows nothing to be common, which bounds the cost of a run. */
const mostCharacters = 8000;

const joined = (texts: readonly string[]): string => texts.join('\n').slice(0, mostCharacters);

export function runTextOf(trace: StoredTrace, setUp: SetUp): RunText {
  const { source, trajectory, reference, verdict } = trace;
  const actions = actionsOf(trajectory.steps);
  const calls = [...(reference?.calls ?? []), ...actions];
  const constraints = Object.keys(verdict?.constraints ?? {});
  const isByCode = verdict?.judge === 'oracle' || verdict?.judge === 'tool';
  const typed = passageOf([requestOf(trajectory)]);
  const given = passageOf(unique(calls.map((call) => jsonText(call.arguments))));
  const errors = passageOf(unique([...constraints, ...actions.flatMap(({ error }) => error ?? [])]));
  const isForeign = isForeignText(typed.tokens);
  const said = {
    request: typed.text,
    typed: typed.tokens,
    given: given.tokens,
    errors: errors.tokens,
    isForeign,
    setUp,
  };

  // What is a name anywhere in a run is a name in all of it.
  const names = keysOf([...[...typed.tokens, ...given.tokens].filter(isIdentifying), ...loneCodes(typed)]);
  const isNamed = source.user !== undefined;
  const isPlain = ({ kind, key }: Token): boolean =>
    !names.has(key) && (kind === 'word' || kind === 'code' || (kind === 'unknown' && isNamed));
  const plainWords = (tokens: readonly Token[]): Set<string> =>
    keysOf(tokens.flatMap(withDomain).filter(isPlain));
  const machineTokens = (passage: Passage): Token[] => (isNamed ? passage.tokens : awayFromUnknown(passage));
  const words = plainWords([...typed.tokens, ...machineTokens(given), ...machineTokens(errors)]);
  const replies = repliesOf(trajectory);
  const lowerReplies = replies.toLowerCase();
  let otherWords: Set<string> | undefined;

  return {
    id: trace.id,
    setUp,
    toolWords: programWordsOf(calls, isByCode ? constraints : []),
    userMarks: userMarksOf(trace, said),
    identity: identityOf(trace, said),
    hasWord(key) {
      if (words.has(key) || (setUp.prompt?.words.has(key) && lexicon().ordinary.has(key))) return true;
      if (!otherWords && !lowerReplies.includes(key)) return false;
      otherWords ??= plainWords(machineTokens(passageOf([replies])));
      return otherWords.has(key);
    },
    foreignWords: isForeign ? neighboursIn(typed.tokens) : new Map(),
  };
}

function passageOf(texts: readonly string[]): Passage {
  const text = joined(texts);
  return { text, tokens: tokensIn(text) };
}

/** An unknown word may be a name, and its line or value may then be about that one person. */
function awayFromUnknown({ text, tokens }: Passage): Token[] {
  const parts: Token[][] = [[]];
  for (const [at, token] of tokens.entries()) {
    const previous = tokens[at - 1];
    if (previous && /\n|"[,:]/.test(text.slice(endOf(previous), token.at))) parts.push([]);
    parts.at(-1)?.push(token);
  }
  return parts.filter((part) => !part.some(({ kind }) => kind === 'unknown')).flat();
}

const repliesOf = ({ steps }: Trajectory): string =>
  joined(
    steps.flatMap(({ role, text }) => (role === 'tool' || role === 'assistant' ? text.slice(0, 1000) : [])),
  );

/** Capitals that the user typed with no number beside them may be a name, as in "thanks, WEI". */
const loneCodes = ({ text, tokens }: Passage): Token[] =>
  tokens.filter(
    (token) =>
      /^[A-Z]{2,}$/.test(token.text) &&
      token.kind === 'code' &&
      !/^-?\d/.test(text.slice(endOf(token), endOf(token) + 2)),
  );

/** The domain that several users' addresses share is no one's own. */
function withDomain(token: Token): Token[] {
  const domain = /@.+/.exec(token.key)?.[0];
  return domain ? [token, { ...token, key: domain, kind: 'code' }] : [token];
}
