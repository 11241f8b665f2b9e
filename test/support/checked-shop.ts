import { buffer, text } from 'node:stream/consumers';
import type { ModelRequest } from '../../src/core/model.js';
import { type ScriptedReply, scriptedModel } from '../../src/platform/models/scripted.js';
import { upstreamOf } from '../../src/server/local-upstream.js';
import { listening, storeWith } from './serving.js';

export const rule = 'A shipped order cannot be cancelled. Offer a return.';
export const shipped = {
  tool: 'cancel_order',
  stopWhen: "calls.exists(c, c.name == 'get_order' && c.args.id == args.id && c.result.status == 'shipped')",
};
export const parameters = {
  type: 'object',
  properties: { id: { type: 'string' } },
  required: ['id'],
} as const;
export const toolNames = ['get_order', 'log_contact', 'cancel_order', 'start_return'];
export const call = (name: string, id = 'A1') => ({ name, arguments: { id } });

export async function storeWithCheck(check: { tool?: string; stopWhen: string } = shipped) {
  const made = await storeWith();
  await made.store.lessons.add('shipped', { rule, check, evidence: [], author: 'person', status: 'active' });
  return made;
}

export const isTold = ({ messages }: Pick<ModelRequest, 'messages'>) =>
  messages.some(({ text }) => text.includes(rule));

/** Looks the order up, and then cancels it unless it has been told the rule. */
export const shopAgent =
  (words = '') =>
  (request: ModelRequest): ScriptedReply => {
    const results = request.messages.filter(({ role }) => role === 'tool').length;
    if (results === 0) return { calls: [call('get_order')] };
    if (results > 1) return 'Done.';
    return isTold(request)
      ? { text: words && 'It has shipped.', calls: [call('log_contact'), call('start_return')] }
      : { text: words, calls: [call('log_contact'), call('cancel_order')] };
  };

/** As OpenAI does, it sends a reply's words in a chunk before its calls. */
function wordsFirst(event: string): string[] {
  const chunk = event.includes('"tool_calls":[') ? JSON.parse(event.slice('data: '.length)) : undefined;
  const { tool_calls, ...words } = chunk?.choices[0].delta ?? {};
  if (!words.content) return [event];
  return [words, { tool_calls }].map(
    (delta) =>
      `data: ${JSON.stringify({ ...chunk, choices: [{ index: 0, delta, finish_reason: null }] })}\n\n`,
  );
}

/** A provider with all three APIs. `afterWords` holds up each stream behind its first words. */
export async function streamingProvider(
  script: (request: ModelRequest) => ScriptedReply,
  afterWords = async () => {},
) {
  const upstream = upstreamOf(scriptedModel(script), () => {});
  const requests: string[] = [];
  const url = await listening(async (request, response) => {
    const { method = '', url: path = '', headers } = request;
    const body = await buffer(request);
    requests.push(body.toString());
    const answer = await upstream({ method, path: path.replace(/^\/v1|\?.*/g, ''), query: '', headers, body })
      .answer;
    const whole = await text(answer.body);
    response.writeHead(answer.status, answer.headers);
    if (!JSON.parse(body.toString()).stream) return void response.end(whole);
    for (const event of whole.split(/(?<=\n\n)/).flatMap(wordsFirst)) {
      response.write(event);
      if (/"content":"[^"]|text[._]delta/.test(event)) await afterWords();
    }
    response.end();
  });
  return { url, requests };
}
