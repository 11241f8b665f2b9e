import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

// biome-ignore lint/suspicious/noExplicitAny: tests look into the bodies of several providers.
export type Body = Record<string, any>;

/**
 * - A string is the reply's text, but for four: `hang` never answers, `stall` stops in the middle of
 *   the body, `cut` closes the connection there, and `drop` closes it at once.
 * - With `status`, the body goes out as it is, so it can be an error or another provider's reply.
 */
export type ServerReply =
  | string
  | {
      text?: string;
      calls?: { name: string; arguments: unknown }[];
      finish?: string;
      /** Null sends none. */
      usage?: { inputTokens: number; outputTokens: number } | null;
    }
  | { status: number; headers?: Record<string, string>; body?: unknown };

export interface ModelServer {
  /** The base URL, ending in `/v1`. */
  url: string;
  /** The parsed bodies, in order of arrival. */
  requests: Body[];
  /** The path and headers of each of `requests`. */
  envelopes: { path: string; headers: IncomingHttpHeaders }[];
  close(): Promise<void>;
}

/** An OpenAI-compatible server on the loopback interface. The handler's `number` counts from 1. */
export async function startModelServer(
  handler: (body: Body, number: number) => ServerReply | Promise<ServerReply>,
): Promise<ModelServer> {
  const requests: Body[] = [];
  const envelopes: ModelServer['envelopes'] = [];
  const server = createServer(async (request, response) => {
    try {
      const body = (await json(request)) as Body;
      envelopes.push({ path: request.url ?? '', headers: request.headers });
      const number = requests.push(body);
      send(response, await handler(body, number), body);
    } catch (error) {
      send(response, { status: 400, body: { error: { message: `The test server threw ${error}` } } }, {});
    }
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    envelopes,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function send(response: ServerResponse, reply: ServerReply, request: Body): void {
  const type = { 'content-type': 'application/json' };
  if (reply === 'hang') return;
  if (reply === 'drop') response.destroy();
  else if (reply === 'stall') response.writeHead(200, type).write('{"choices":[');
  else if (reply === 'cut') response.writeHead(200, type).write('{"choices":[', () => response.destroy());
  else if (typeof reply === 'string') send(response, { text: reply }, request);
  else if ('status' in reply) {
    const { status, headers, body = { error: { message: `Status ${status}` } } } = reply;
    response.writeHead(status, { ...type, ...headers }).end(asText(body));
  } else response.writeHead(200, type).end(asText(completion(reply, request)));
}

function completion(reply: Exclude<ServerReply, string | { status: number }>, request: Body): Body {
  const { text = null, calls, usage = { inputTokens: 10, outputTokens: 5 } } = reply;
  const tool_calls = calls?.map((call, place) => ({
    id: `call_${request.messages?.length}_${place}`,
    type: 'function',
    function: { name: call.name, arguments: asText(call.arguments) },
  }));
  const finish_reason = reply.finish ?? (calls?.length ? 'tool_calls' : 'stop');
  return {
    id: 'completion',
    object: 'chat.completion',
    model: request.model,
    choices: [{ index: 0, message: { role: 'assistant', content: text, tool_calls }, finish_reason }],
    ...(usage && { usage: { prompt_tokens: usage.inputTokens, completion_tokens: usage.outputTokens } }),
  };
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
