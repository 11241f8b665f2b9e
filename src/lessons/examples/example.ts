import { withoutAdvice } from '../../core/advice.js';
import { callText, type Message, type ToolCall } from '../../core/message.js';
import type { Reference, Step, Trace } from '../../core/trial.js';
import { errorIn } from '../../learn/examine/error-in.js';
import { findsNothing, shapeOf } from '../../learn/examine/result-shape.js';
import { isHostile } from '../../learn/write/quarantine.js';
import { LookedUp } from './looked-up.js';

/** A short conversation that begins with the request. Its results hold only stand-ins. */
export type Example = readonly Message[];

const notShown = '(not shown)';

const isUsers = ({ role, injected }: Step): boolean => role === 'user' && !injected;

export const requestOf = ({ trajectory }: Trace): string => withoutAdvice(trajectory.task.input).trim();

/**
 * What was asked and what was rightly done, for a run that passed or that somebody put right. It holds no
 * system prompt, no tool's result and no rejected call. A model's guess at a verdict makes no example.
 */
export function exampleOf(trace: Trace): Example | undefined {
  const { trajectory, verdict, reference, source } = trace;
  if (verdict?.provisional || source.parent !== undefined) return undefined;
  const { steps, output } = trajectory;
  const isOneRequest = steps.filter(isUsers).length <= 1;
  const done = verdict?.passed ? doneIn(steps, output) : isOneRequest && reference ? doneBy(reference) : [];
  const example: Example = [{ role: 'user', text: requestOf(trace) }, ...done];
  return done.length > 0 && requestOf(trace) && !isHostile(exampleText(example)) ? example : undefined;
}

const replying = (text = ''): Message[] => (text ? [{ role: 'assistant', text }] : []);

const calling = (call: ToolCall, result = ''): Message[] => [
  { role: 'assistant', text: '', calls: [call] },
  { role: 'tool', text: result || notShown, result: { callId: call.id, name: call.name } },
];

function doneBy({ calls = [], output }: Reference): Message[] {
  return [...calls.flatMap((call) => calling({ ...call, id: '' })), ...replying(output)];
}

const isRejection = ({ text, result }: Step): boolean =>
  errorIn(text, result?.error) !== undefined || shapeOf(text).sign === 'absence';

/** No call found or did anything. Wrong calls pass too where nothing was to be done, and they would teach giving up. */
function isLucky(steps: readonly Step[]): boolean {
  const results = steps.filter(({ result }) => result);
  return results.length > 0 && results.every((step) => isRejection(step) || findsNothing(step.text));
}

function doneIn(steps: readonly Step[], output: string): Message[] {
  if (isLucky(steps)) return [];
  const rejected = new Set(
    steps.flatMap((step) => (step.result && isRejection(step) ? step.result.callId : [])),
  );
  const start = steps.findIndex(isUsers);
  const lookedUp = new LookedUp();
  const acts = steps.flatMap((step, at): (Message | ToolCall)[] => {
    const { role, text, calls = [] } = step;
    lookedUp.read(step);
    if (at <= start) return [];
    if (isUsers(step)) return [{ role, text: withoutAdvice(text).trim() }];
    if (role !== 'assistant') return [];
    if (calls.length === 0) return replying(`${lookedUp.hidden(text.trim())}`);
    const accepted = calls.filter(({ id }) => !rejected.has(id));
    return accepted.map(({ id, name, arguments: given }) => ({
      id,
      name,
      arguments: lookedUp.hidden(given),
    }));
  });
  const done = acts.flatMap((act) => ('role' in act ? act : calling(act, lookedUp.takenFrom(act.id))));
  return done.length > 0 ? done : replying(output);
}

/** So that no line of a user's can pass for a reply, or for our own advice. */
const indented = (text: string): string => text.replaceAll('\n', '\n  ');

export function exampleText(example: Example): string {
  const lines = example.flatMap(({ role, text, calls }, at) => {
    if (role === 'user') return `${at === 0 ? 'Request' : 'User'}: ${indented(text)}`;
    if (role === 'tool') return text === notShown ? [] : `Result: ${text}`;
    return calls?.map((call) => `Call: ${callText(call)}`) ?? `Reply: ${text}`;
  });
  return lines.join('\n');
}
