import type { Json, JsonObject } from '../../core/json.js';
import { textOf } from '../values.js';
import type { Stream } from './stream.js';

type Part = Record<string, Json | undefined>;

/** The chunks of an AI SDK UI message. */
export const uiStream: Stream = {
  name: 'ai-sdk-stream',
  matches: ({ type }) =>
    /^(?:start|(?:start|finish)-step|(?:text|reasoning)-(?:start|delta|end)|tool-(?:input|output)-\w+)$/.test(
      textOf(type),
    ),
  opens: ({ type }) => type === 'start',
  starts: ({ type }) => type === 'start',
  isReadable: ({ type, delta, text }) =>
    !/^(?:text|reasoning)-delta$/.test(textOf(type)) || typeof (delta ?? text) === 'string',

  fold(events, isDone) {
    const parts: Part[] = [];
    const open = new Map<string, Part>();
    const partFor = (key: string, fresh: Part, restart = false): Part => {
      const known = open.get(key);
      if (known && !restart) return known;
      open.set(key, fresh);
      parts.push(fresh);
      return fresh;
    };
    for (const event of events) {
      const [kind = '', stage] = textOf(event.type).split('-');
      if (event.type === 'start-step') parts.push({ type: 'step-start' });
      if (kind === 'file') parts.push(event);
      if (kind === 'tool')
        update(partFor(`tool ${textOf(event.toolCallId)}`, { type: 'dynamic-tool', toolName: '' }), event);
      if ((kind !== 'text' && kind !== 'reasoning') || stage === 'end') continue;
      const part = partFor(`${kind} ${textOf(event.id)}`, { type: kind }, stage === 'start');
      part.text = textOf(part.text) + textOf(event.delta ?? event.text);
    }
    const finish = events.findLast(({ type }) => type === 'finish');
    const error = events.find(({ type }) => type === 'error')?.errorText;
    // A server may choose to send no `finish`.
    const isCut = events.some(({ type }) => type === 'abort') || (isDone === false && !finish && !error);
    const status = isCut ? 'in_progress' : undefined;
    return {
      id: events[0]?.messageId,
      role: 'assistant',
      parts,
      finishReason: finish?.finishReason,
      error,
      status,
    };
  },
};

function update(part: Part, { type, inputTextDelta, ...fields }: JsonObject): void {
  const state = textOf(type).slice('tool-'.length);
  Object.assign(part, fields, { state: state === 'input-error' ? 'output-error' : state });
  if (inputTextDelta) part.input = textOf(part.input) + textOf(inputTextDelta);
}
