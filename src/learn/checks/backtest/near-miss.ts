import { canonical, isObject, type Json } from '../../../core/json.js';
import { unique } from '../../../core/lists.js';
import { mentions } from '../../../core/text.js';
import type { EarlierCall } from '../earlier-call.js';
import type { Judged } from './replay.js';

const identifier = /(?:^|[_-])(?:ids?|number|ref|key|code|sku|path)$|[a-z](?:Ids?|IDs?)$/;

/** Whether the stop at this place would have done no harm: the call was rejected, or the agent went on to mend it. */
export function isNearMiss(judged: readonly Judged[], at: number, stopWhen: string): boolean {
  const { call, wasSentBack = false } = judged[at] as Judged;
  if (!call) return wasSentBack;
  if (call.failed) return true;
  for (let later = at + 1; later < judged.length; later++) {
    const next = judged[later] as Judged;
    if (next.call && !next.call.failed) return next.fires === false && mends(call, next.call, stopWhen);
  }
  return false;
}

/** The later call changes only what the check reads, and is about the same thing, unless the first found nothing. */
function mends(
  { args: before, result }: EarlierCall,
  { args: after }: EarlierCall,
  stopWhen: string,
): boolean {
  if (!isObject(before) || !isObject(after)) return !isObject(before);
  const names = unique([...Object.keys(before), ...Object.keys(after)]);
  const changed = names.filter((name) => canonical(before[name]) !== canonical(after[name]));
  if (!changed.every((name) => mentions(stopWhen, name))) return false;
  if (changed.length === 0 || isEmpty(result)) return true;
  return changed.length < names.length && !changed.some((name) => name in before && identifier.test(name));
}

const isEmpty = (result: Json): boolean => Array.isArray(result) && result.length === 0;
