import { isObject, type Json, type JsonObject } from '../../core/json.js';

const errorLabel =
  /^\W{0,3}(?:[\w.]*(?:error|exception)|(?:\w+ )?error|failed|failure|fatal|rejected|denied)\s*[:\]]\s*/i;
const errorOpening =
  /^(?:error (?!rate|count|log)|invalid |failed to |unable to |cannot |permission denied|an error occurred)/i;
const exitStatus = /(?:^|\n)\W{0,3}(?:process )?(?:exit(?:ed with)?|return)[ _]?(?:code|status)\W{1,3}(\d+)/i;
const errorTags = /^<(\w*error)>([\s\S]*)<\/\1>$/i;

/** The status with which a program ended, where a result opens by giving one. */
export function exitStatusIn(result: string): number | undefined {
  const [, status] = exitStatus.exec(result.slice(0, 160)) ?? [];
  return status === undefined ? undefined : Number(status);
}

/** The message of a result that reads as an error, or is `flagged` as one, without its label. */
export function errorIn(result: string, flagged = false): string | undefined {
  const text = result.trim();
  if (text.startsWith('{')) return errorField(text) ?? (flagged ? text : undefined);
  const tagged = text.startsWith('<') ? errorTags.exec(text)?.[2] : undefined;
  if (tagged !== undefined) return errorIn(tagged, true);
  if (text.startsWith('Traceback (most recent call last)') || exitStatusIn(text)) return tellingLine(text);
  const head = text.slice(0, 80);
  const label = errorLabel.exec(head);
  if (label) return text.slice(label[0].length) || text;
  if (!flagged && !errorOpening.test(head)) return undefined;
  return text.length > 300 || /\n.*\n/.test(text) ? tellingLine(text, text) : text;
}

const raised = /^(?:E +)?[\w.]*(?:Error|Exception)\b/;
const complaint = /\b(?:error|fatal|failed|not found|no such|denied|cannot)\b/i;

/** Of all that a program printed: the last exception, else the first complaint. */
function tellingLine(output: string, otherwise?: string): string {
  const lines = output.split('\n').filter((line) => line.trim() && exitStatusIn(line) === undefined);
  const line = lines.findLast((one) => raised.test(one)) ?? lines.find((one) => complaint.test(one));
  const last = lines.at(-1)?.trim() ?? '';
  return (line ?? otherwise ?? (/[^:]$/.test(last) ? last : 'a failure with no message')).trim();
}

function errorField(text: string): string | undefined {
  if (!/"(?:error"|(?:ok|success)":\s*false|status":\s*"error")/.test(text)) return undefined;
  let body: JsonObject;
  try {
    body = JSON.parse(text);
  } catch {
    return undefined;
  }
  const { error, ok, success, status } = body;
  const stated = isObject(error) ? Object.keys(error).length > 0 : Boolean(error);
  if (!stated && ok !== false && success !== false && status !== 'error') return undefined;
  const candidates: (Json | undefined)[] = [isObject(error) ? error.message : error, body.message];
  return (
    candidates.find((message): message is string => typeof message === 'string' && message !== '') ?? text
  );
}
