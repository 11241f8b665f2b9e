import { isObject, type Json } from '../../core/json.js';
import { unique } from '../../core/lists.js';
import { argumentsOf, type Call } from '../examine/actions.js';
import { lexicon } from './lexicon.js';
import { split } from './split.js';
import { keysOf, type Token } from './token.js';

/** The words in the names that a programmer gave to tools, their arguments and a check's constraints. */
export function programWordsOf(calls: readonly Call[], constraints: readonly string[]): Set<string> {
  const names = unique(calls.flatMap((call) => [call.name, ...Object.keys(argumentsOf(call))]));
  const fields = unique(calls.flatMap((call) => Object.values(argumentsOf(call)).flatMap(fieldsIn)));
  // A field further down may be named after a customer or an order, so all of it has to be plain English.
  const plain = [...fields.map(tokensOfName), ...constraints.map(split)].filter((tokens) =>
    tokens.every((token) => isEnglish(token) || abbreviations.has(token.key)),
  );
  const given = names.map(tokensOfName).filter((tokens) => !tokens.some(isPersonal));
  return keysOf([...given, ...plain].flat());
}

const abbreviations = new Set(
  'amt arg avg cnt desc dest id idx len max min msg num param qty ref src url'.split(' '),
);

const tokensOfName = (name: string): Token[] => (/^[A-Za-z_][\w.-]*$/.test(name) ? split(name) : []);

const isEnglish = ({ kind }: Token): boolean => kind === 'word' || kind === 'filler';

const isPersonal = (token: Token): boolean =>
  /\d{4}/.test(token.key) || (!isEnglish(token) && lexicon().firstNames.has(token.key));

function fieldsIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(fieldsIn);
  return isObject(value) ? Object.entries(value).flatMap(([field, part]) => [field, ...fieldsIn(part)]) : [];
}
