import { numbered, type Trace } from '../../src/core/trial.js';

/** The user and the agent speak in turn. */
export const messagesOf = (texts: readonly string[]) =>
  texts.map((content, at) => ({ role: at % 2 ? ('assistant' as const) : ('user' as const), content }));

export const chat = (id: string | undefined, texts: readonly string[], source = {}): Trace => ({
  source: { format: 'test', id, ...source },
  trajectory: {
    task: { input: texts[0] },
    steps: numbered(messagesOf(texts).map(({ role, content }) => ({ role, text: content }))),
    output: '',
  },
});

/** One turn through an attached memory. The last text is the model's reply. */
export async function turn(memory, texts: readonly string[], id?: string) {
  const opened = await memory.turn({ messages: messagesOf(texts.slice(0, -1)) }, id);
  opened.end({ choices: [{ message: { role: 'assistant', content: texts.at(-1) }, finish_reason: 'stop' }] });
  await memory.flush();
  return opened.conversation as string;
}

/** Posts one span of a trace whose id repeats the digit. */
export async function postSpan(url: string, digit: string, span: string, attributes: Record<string, string>) {
  const listed = Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const spans = [{ traceId: digit.repeat(32), spanId: span.repeat(16), name: 'chat', attributes: listed }];
  const body = JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
  return (await fetch(`${url}/v1/traces`, { method: 'POST', body })).status;
}

export function modelCall(texts: readonly string[], conversation?: string) {
  const messages = messagesOf(texts).map(({ role, content }) => ({
    role,
    parts: [{ type: 'text', content }],
  }));
  return {
    'gen_ai.operation.name': 'chat',
    'gen_ai.input.messages': JSON.stringify(messages.slice(0, -1)),
    'gen_ai.output.messages': JSON.stringify(messages.slice(-1)),
    ...(conversation && { 'gen_ai.conversation.id': conversation }),
  };
}

export async function postChat(url: string, texts: readonly string[], id: string) {
  const body = JSON.stringify({ model: 'm', messages: messagesOf(texts) });
  const headers = { 'content-type': 'application/json', 'x-unrepeat-conversation': id };
  return (await fetch(`${url}/v1/chat/completions`, { method: 'POST', body, headers })).text();
}
