import { leavesOf } from '../../../core/json.js';
import { mentions } from '../../../core/text.js';
import { stemOf, stemsOf } from '../../../platform/language/words.js';
import { split } from '../../common-text/split.js';
import { bare, type Token } from '../../common-text/token.js';
import type { Solved } from '../material.js';
import { followsFrom } from './stand-ins.js';

/** Each clause with the marks that close it. A point or a comma inside a number or an address closes none. */
const clause = /.+?(?:[.,;!?](?=\s|$)|[。、，！？]|$)\s*/gsu;

/**
 * The request without the clauses that have no bearing on its calls. Whatever a user tells about themselves
 * stands there, and it can be private though each of its words is common.
 */
export function gistOfRequest({ request, calls }: Solved, tool: string, triggers: readonly string[]): string {
  const values = calls.flatMap((call) => leavesOf(call.arguments));
  const allValues = values.join('\n').toLowerCase();
  const toolStems = new Set([tool, ...calls.map(({ name }) => name)].flatMap(stemsOf));
  // A value may join a word to others, or drop the signs of a number.
  const isInValues = (key: string): boolean =>
    key.length > 3 ? bare(allValues).includes(bare(key)) : mentions(allValues, key);
  const isInCall = ({ key, kind }: Token): boolean =>
    kind !== 'filler' && (toolStems.has(stemOf(key)) || isInValues(key));
  const bears = (text: string): boolean =>
    /\p{Sc}/u.test(text) ||
    triggers.some((trigger) => mentions(text, trigger)) ||
    values.some((value) => followsFrom(text, value)) ||
    split(text).some(isInCall);
  const clauses = request.match(clause) ?? [];
  const kept = clauses.length > 1 ? clauses.filter(bears) : clauses;
  return kept.length === clauses.length
    ? request
    : kept
        .join('')
        .trim()
        .replace(/[,;、，]$/u, '');
}
