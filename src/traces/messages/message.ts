import { isObject, type JsonObject } from '../../core/json.js';
import type { Message, ToolCall } from '../../core/message.js';
import type { Step } from '../../core/trial.js';
import {
  type Field,
  isList,
  isoOf,
  listOf,
  nameOf,
  objectOf,
  objectsOf,
  textOf,
  timeOf,
  unwrapped,
} from '../values.js';
import { callOf } from './calls.js';
import { type Content, contentOf, joined, type Result, resultOf } from './content.js';

const roles = new Map(
  Object.entries({
    system: ['system', 'developer', 'exit'],
    user: ['user', 'human'],
    assistant: ['assistant', 'ai', 'model', 'gpt', 'chatgpt', 'bot', 'agent', 'toolcall'],
    tool: ['tool', 'function', 'observation', 'ipython', 'toolresponse', 'toolresult', 'functionresponse'],
  }).flatMap(([role, names]) => names.map((name) => [name, role as Message['role']])),
);

/** Takes a message out of LangChain's wrappings and gives it a `role`. Undefined for what is no message. */
export function plainMessage(value: Field): JsonObject | undefined {
  if (isList(value))
    return value.length === 2 && roles.has(textOf(value[0]))
      ? { role: value[0], content: value[1] }
      : undefined;
  if (!isObject(value)) return undefined;
  if (typeof value.role === 'string') return value;
  const wrapped = value.lc === undefined ? value.data : value.kwargs;
  const body = isObject(wrapped) ? wrapped : value;
  const kind = textOf(value.lc === undefined ? value.type : listOf(value.id).at(-1));
  const role = kind.replace(/Message(?:Chunk)?$/, '').toLowerCase();
  return 'content' in body && (roles.has(role) || role === 'chat') ? { role, ...body } : undefined;
}

/** The steps of one message. A role that we do not know is another agent's name. */
export function messageSteps(message: JsonObject, index: number): Step[] {
  const role = roleOf(message);
  const speaker = role ? nameOf(message.name) : textOf(message.role);
  const parts = isList(message.parts) && message.parts.length === 0 ? undefined : message.parts;
  const given = parts ?? message.content ?? message.contents ?? message.text;
  const steps: Step[] = [];
  if (role === 'tool') for (const result of resultsIn(message, given)) steps.push(resultStep(result, index));
  else {
    for (const turn of turnsIn(given))
      for (const step of turnSteps(role ?? 'assistant', withFields(contentOf(turn), message), index, speaker))
        steps.push(step);
  }
  const time = message.timestamp ?? message.createdAt ?? message.created_at;
  if (time != null) for (const step of steps) step.at = isoOf(timeOf(time));
  return steps;
}

/** In any spelling, such as `Tool_Response` or `MessageRole.USER`. */
export function roleOf(message: JsonObject): Message['role'] | undefined {
  const name = textOf(message.role);
  return (
    roles.get(name) ??
    roles.get(
      name
        .normalize('NFKC')
        .replace(/^MessageRole\.|[^a-z\d]/gi, '')
        .toLowerCase(),
    )
  );
}

/** The AI SDK also sends a person's approval of a call under the tool's role, which is no result. */
function resultsIn(message: JsonObject, given: Field): Result[] {
  if (typeof given === 'string')
    return [resultOf(given === message.content ? message : { ...message, content: given })];
  const { results, text } = contentOf(given);
  if (results.length > 0 || objectOf(listOf(given)[0]).type === 'tool-approval-response') return results;
  return [resultOf(message.parts ? { ...message, content: text } : message)];
}

/** An AI SDK UI message covers many turns of the model, each opened by a marker. */
function turnsIn(content: Field): Field[] {
  if (!isList(content)) return [content];
  const turns: Field[][] = [[]];
  for (const part of content) {
    if (objectOf(part).type === 'step-start') turns.push([]);
    else turns.at(-1)?.push(part);
  }
  if (turns.length > 1 && turns[0]?.length === 0) turns.shift();
  if (turns.length > 1 && turns.at(-1)?.length === 0) turns.pop();
  return turns as Field[];
}

/** Adds what OpenAI and LangChain keep beside the content. Where both hold the calls, they are the same calls. */
function withFields(content: Content, message: JsonObject): Content {
  const extra = objectOf(message.additional_kwargs);
  const calls = callsIn(message) ?? (content.calls.length > 0 ? undefined : callsIn(extra));
  if (calls) content.calls = calls;
  if (message.toolInvocations && !message.parts) {
    const { calls: invoked, results } = contentOf(message.toolInvocations);
    Object.assign(content, { calls: invoked, results });
  }
  const reasoning =
    message.reasoning_content ?? message.reasoning ?? message.thinking ?? extra.reasoning_content;
  if (typeof reasoning === 'string') content.reasoning ||= reasoning;
  if (message.thinking_blocks) content.reasoning ||= contentOf(message.thinking_blocks).reasoning;
  if (message.audio) content.text ||= textOf(objectOf(message.audio).transcript);
  if (typeof message.refusal === 'string') content.text = joined(content.text, message.refusal);
  return content;
}

function callsIn(message: JsonObject): ToolCall[] | undefined {
  const listed = message.tool_calls ?? message.toolCalls;
  if (!listed && !message.function_call && !message.invalid_tool_calls) return undefined;
  const calls = objectsOf(unwrapped(listed)).concat(objectsOf(message.invalid_tool_calls));
  if (calls.length === 0 && isObject(message.function_call)) calls.push(message.function_call);
  return calls.length > 0 ? calls.map(callOf) : undefined;
}

/** Results come before a user's words, which answer nothing, and after an assistant's calls. */
export function turnSteps(role: Message['role'], content: Content, index: number, speaker?: string): Step[] {
  const { text, images, calls, reasoning, results } = content;
  const step: Step = { index, role, text };
  if (images.length > 0) step.images = images;
  if (calls.length > 0) step.calls = calls;
  if (reasoning) step.reasoning = reasoning;
  if (speaker) step.speaker = speaker;
  if (results.length === 0) return [step];
  const answers = results.map((result) => resultStep(result, index));
  if (!text && !step.images && !step.calls) return answers;
  return role === 'assistant' ? [step, ...answers] : [...answers, step];
}

export function resultStep({ callId, name, text, images, error }: Result, index: number): Step {
  const step: Step = {
    index,
    role: 'tool',
    text,
    result: error ? { callId, name, error } : { callId, name },
  };
  if (images.length > 0) step.images = images;
  return step;
}

/** Adds a later part of the same reply to its step. */
export function extend(step: Step, more: Step): void {
  step.text = joined(step.text, more.text);
  if (more.reasoning) step.reasoning = joined(step.reasoning ?? '', more.reasoning);
  if (more.images) step.images = appended(step.images, more.images);
  if (more.calls) step.calls = appended(step.calls, more.calls);
}

function appended<T>(list: readonly T[] = [], more: readonly T[]): readonly T[] {
  for (const item of more) (list as T[]).push(item);
  return list;
}
