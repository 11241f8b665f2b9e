import { fingerprint } from '../../core/json.js';
import { dataFieldsOf, messageIn, objectIn, statesError, tellsOfFailure } from './envelope.js';
import { errorIn } from './error-in.js';

/** By `shapeId`: whether a tool's results of that shape are failures, where their words alone say otherwise. */
export type ShapeVerdicts = Readonly<Record<string, boolean>>;

/** What a tool's results of one kind have in common. */
export interface Shape {
  form: 'record' | 'list' | 'line' | 'text';
  /** A record's fields, or a line's label or first words. */
  key: string;
  /** What may mark a failure: an error or a failed status in a record, and a label or a missing thing in a line. */
  sign?: 'error' | 'status' | 'label' | 'absence';
}

const longestLine = 200;
const label = /^[^\s\d:：]{2,20}(?:: |：)/;
const absence = /\b(?:not found|no such|does not exist)\b/i;

export function shapeOf(result: string): Shape {
  const text = result.trim();
  const body = objectIn(text);
  if (body) {
    const data = dataFieldsOf(body);
    const fields = (data.length > 0 ? data : Object.keys(body)).filter((name) => !/\d/.test(name));
    const sign = statesError(body) ? 'error' : tellsOfFailure(body) ? 'status' : undefined;
    return { form: 'record', key: fields.sort().join(' '), sign };
  }
  if (text.startsWith('[') && text.endsWith(']')) return { form: 'list', key: '' };
  if (text.length > longestLine || /\n|^\{/.test(text) || !/\p{L}:? |[^ -~]/u.test(text))
    return { form: 'text', key: '' };
  const [opening] = label.exec(text) ?? [];
  if (opening) return { form: 'line', key: opening, sign: 'label' };
  const words = text.replace(/'[^']*'|"[^"]*"|[!-~]*[\d@_/][!-~]*/g, '…').split(' ');
  return { form: 'line', key: words.slice(0, 4).join(' '), sign: absence.test(text) ? 'absence' : undefined };
}

/** What a search answers when nothing matches. */
export const findsNothing = (result: string): boolean =>
  /^(?:\[\s*\]|no [\w ]{1,30} found\.?)$/i.test(result.trim());

export const shapeName = ({ form, key, sign }: Shape): string => `${form} ${sign} ${key}`;

/** It holds none of a run's words. */
export const shapeId = (shape: Shape): string => fingerprint(shapeName(shape), 8);

/** The message of a result that is a failure, given what is known of its tool's results. */
export function failureIn(result: string, flagged = false, verdicts?: ShapeVerdicts): string | undefined {
  const isFailure = flagged || !verdicts ? undefined : verdicts[shapeId(shapeOf(result))];
  if (isFailure === undefined) return errorIn(result, flagged);
  const text = result.trim();
  return isFailure ? (messageIn(objectIn(text) ?? {}) ?? text.replace(label, '')) : undefined;
}
