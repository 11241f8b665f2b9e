import { advised } from '../../core/advice.js';
import { callText, type Message, type ToolSchema } from '../../core/message.js';
import type { Model, ModelRequest } from '../../core/model.js';
import type { Step } from '../../core/trial.js';
import { estimateTokens, fitMessages, requestTokens } from '../../platform/models/fit.js';
import { type Moment, stepsAt, stepsBefore } from './moments.js';

/** What the agent is made of now, in place of what was recorded. */
export interface Replacements {
  instructions?: string;
  tools?: readonly ToolSchema[];
}

/** All that the user has said by this moment. */
export const heardBy = (moment: Moment): string =>
  stepsBefore(moment)
    .flatMap(({ role, text, injected }) => (role === 'user' && !injected ? text : []))
    .join('\n');

export const conductText = (steps: readonly Pick<Step, 'text' | 'calls'>[]): string =>
  steps.flatMap(({ text, calls = [] }) => [text, ...calls.map(callText)].filter(Boolean)).join('\n');

/** The request that the agent's model got at this moment, with the advice in front of the user's first message. */
export function requestAt(
  moment: Moment,
  advice: string,
  { contextSize }: Model,
  { instructions, tools = [] }: Replacements,
): ModelRequest {
  const recorded = messagesOf(stepsBefore(moment));
  const messages: Message[] =
    instructions === undefined
      ? recorded
      : [{ role: 'system', text: instructions }, ...recorded.filter(({ role }) => role !== 'system')];
  const first = messages.find(({ role }) => role === 'user');
  if (first) first.text = advised(first.text, advice);

  const wanted = Math.max(256, 3 * estimateTokens(conductText(stepsAt(moment))));
  const request = {
    maxTokens: Math.min(wanted, Math.floor(contextSize / 4)),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
    }),
  };
  const room = contextSize - request.maxTokens - requestTokens({ ...request, messages: [] });
  return { ...request, messages: fitMessages(messages, room) };
}

/** Providers refuse a call with no result, a result with no call, and an id that is used twice. Traces have all three. */
function messagesOf(steps: readonly Step[]): Message[] {
  return steps.flatMap(({ role, text, images, calls = [] }, at): Message[] => {
    if (role === 'tool') return [];
    if (role !== 'assistant') return text || images ? [{ role, text, ...(images && { images }) }] : [];
    const results = resultsAfter(steps, at);
    const answered = calls.flatMap((call, place) => {
      const result = results.find((step) => step.result?.callId === call.id) ?? results[place];
      return result ? { call: { ...call, id: `call_${at}_${place}` }, result } : [];
    });
    if (answered.length === 0) return text ? [{ role, text }] : [];
    return [
      { role, text, calls: answered.map(({ call }) => call) },
      ...answered.map(
        ({ call, result }): Message => ({
          role: 'tool',
          text: result.text,
          ...(result.images && { images: result.images }),
          result: { callId: call.id, name: call.name, ...(result.result?.error && { error: true }) },
        }),
      ),
    ];
  });
}

function resultsAfter(steps: readonly Step[], at: number): Step[] {
  let from = at + 1;
  while (steps[from]?.role === 'assistant') from++;
  let to = from;
  while (steps[to]?.role === 'tool') to++;
  return steps.slice(from, to);
}

/** A tool that is known only by name gets the arguments that it took in the recorded runs. */
export function withArguments(tools: readonly ToolSchema[], guessed: readonly ToolSchema[]): ToolSchema[] {
  return tools.map((tool) => {
    if (Object.keys(tool.parameters).length > 0) return tool;
    return { ...tool, parameters: guessed.find(({ name }) => name === tool.name)?.parameters ?? {} };
  });
}
