import { buffer } from 'node:stream/consumers';
import { fingerprint } from '../../src/core/json.js';
import { listening } from './serving.js';

const partsOf = ({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const isThinking = ({ type }) => /thinking/.test(type);
const signatureOf = (block) => block.signature ?? block.data;

const prefixOf = ({ system, tools, messages }, end: number) =>
  fingerprint([
    system,
    tools,
    messages
      .slice(0, end)
      .map((message) => [message.role, partsOf(message).filter((one) => !isThinking(one))]),
  ]);

/** A block is bound to the system prompt, the tools and the messages before it, and to the block before it if one is left. */
function faultIn(request): string | undefined {
  let previous: string | undefined;
  for (const [at, message] of request.messages.entries()) {
    if (partsOf(message).length === 0) return `messages.${at}: all messages must have non-empty content`;
    for (const block of partsOf(message).filter(isThinking)) {
      const [id, prefix, after] = signatureOf(block).split('.');
      if (prefix !== prefixOf(request, at) || (previous && previous !== after))
        return `messages.${at}.content.0: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`;
      previous = id;
    }
  }
}

function eventsOf({ content, stop_reason, usage, ...message }) {
  const pieces = (block) =>
    ({
      thinking: [
        { type: 'thinking', thinking: '', signature: '' },
        { type: 'thinking_delta', thinking: block.thinking },
        { type: 'signature_delta', signature: block.signature },
      ],
      text: [
        { type: 'text', text: '' },
        { type: 'text_delta', text: block.text },
      ],
      tool_use: [
        { ...block, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
      ],
    })[block.type] ?? [block];
  return [
    { type: 'message_start', message: { ...message, usage, content: [] } },
    ...content.flatMap((block, index) => {
      const [content_block, ...deltas] = pieces(block);
      return [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    }),
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ];
}

/** Anthropic's Messages API, which signs a thinking block for each reply and checks those that come back. */
export async function bindingProvider(script = (_request): object[] => [{ type: 'text', text: 'Done.' }]) {
  const requests: { text: string; status: number; blocks: number }[] = [];
  const url = await listening(async (incoming, response) => {
    const text = (await buffer(incoming)).toString();
    const request = JSON.parse(text);
    const blocks = request.messages.flatMap(partsOf).filter(isThinking);
    const message = faultIn(request);
    const id = requests.push({ text, status: message ? 400 : 200, blocks: blocks.length });
    const json = (status, value) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (message) return json(400, { type: 'error', error: { type: 'invalid_request_error', message } });
    if (incoming.url!.endsWith('count_tokens')) return json(200, { input_tokens: text.length });

    const after = blocks.length > 0 ? signatureOf(blocks.at(-1)).split('.')[0] : '';
    const signature = [id, prefixOf(request, request.messages.length), after].join('.');
    const thinking =
      id % 3 === 0
        ? { type: 'redacted_thinking', data: signature }
        : { type: 'thinking', thinking: 'Hm.', signature };
    const reply = {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model: 'claude',
      content: [thinking, ...script(request)],
      stop_reason: 'end_turn',
      usage: { input_tokens: 1, output_tokens: 1 },
    };
    if (!request.stream) return json(200, reply);
    const events = eventsOf(reply).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
  });
  return { url, requests };
}
