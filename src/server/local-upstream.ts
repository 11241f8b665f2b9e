import { randomBytes } from 'node:crypto';
import { ContextOverflow, messageOf, UnrepeatError, UsageError } from '../core/errors.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { Model, ModelRequest } from '../core/model.js';
import { type Scope, toScope } from '../core/scope.js';
import { decodedBody } from '../platform/network/content-encoding.js';
import { parseJson } from '../platform/parsing/json-text.js';
import { exchangeOf } from '../traces/messages/exchange.js';
import { stepsOf } from '../traces/messages/steps.js';
import { namesOf, numberOf, objectOf } from '../traces/values.js';
import { errorBody } from './http.js';
import { replyForms } from './reply-forms/index.js';
import { chosenTools } from './tool-choice.js';
import { type Answer, type Call, jsonAnswer, textAnswer, type Upstream } from './upstream.js';

const azureRoot = /^\/openai(?:\/v1|\/deployments\/[^/]+)?/;

/** One of our models behind the providers' three routes. A streamed reply is sent when it is whole. */
export function upstreamOf(model: Model, emit: Scope['emit'], limit = 2 ** 25): Upstream {
  async function answerTo(
    { method, path: asked, headers, body }: Call,
    signal: AbortSignal,
  ): Promise<Answer> {
    const path = asked.replace(azureRoot, '');
    if (method === 'GET' && path === '/models')
      return jsonAnswer(200, {
        object: 'list',
        data: [{ id: model.name, object: 'model', created: 0, owned_by: 'unrepeat' }],
      });
    const form = method === 'POST' ? replyForms.get(path) : undefined;
    if (!form)
      return jsonAnswer(
        404,
        errorBody(`The local model answers at /v1${[...replyForms.keys()].join(', /v1')}.`),
      );
    const plain = await decodedBody(body, headers['content-encoding'] ?? '', limit).catch(() => '');
    const given = parseJson(plain.toString());
    if (!isObject(given)) throw new UsageError('The body must be one JSON object.');

    const reply = await model.generate(requestOf(given, model), toScope({ signal, emit }));
    const { whole, events } = form(reply, {
      id: randomBytes(12).toString('hex'),
      model: model.name,
      request: given,
    });
    return given.stream ? textAnswer(200, 'text/event-stream', events.join('')) : jsonAnswer(200, whole);
  }

  return (call) => {
    const stopping = new AbortController();
    const answered = answerTo(call, stopping.signal).catch((error) => {
      const code = error instanceof ContextOverflow ? 'context_length_exceeded' : undefined;
      return jsonAnswer(code || error instanceof UsageError ? 400 : 500, errorBody(messageOf(error), code));
    });
    return {
      answer: answered,
      cancel: () => stopping.abort(new UnrepeatError('The client closed the connection.')),
    };
  };
}

function requestOf(given: JsonObject, { contextSize }: Model): ModelRequest {
  if (given.previous_response_id ?? given.conversation ?? objectOf(given.thread).previous_message_id)
    throw new UsageError('The local model keeps no earlier turns. Send all the messages each time.');
  const limit =
    numberOf(given.max_completion_tokens ?? given.max_output_tokens ?? given.max_tokens) ?? contextSize;
  const format = objectOf(given.response_format ?? objectOf(given.text ?? given.output_config).format);
  const schema = objectOf(format.json_schema).schema ?? format.schema;
  const stop = given.stop ?? given.stop_sequences;
  const { prompt, tools } = exchangeOf(given, undefined);
  return {
    messages: messagesOf(prompt),
    ...chosenTools(given, tools),
    schema: isObject(schema) ? schema : undefined,
    maxTokens: Math.max(1, limit),
    temperature: numberOf(given.temperature),
    seed: numberOf(given.seed),
    stop: typeof stop === 'string' ? [stop] : namesOf(stop),
  };

  function messagesOf(list: typeof prompt): ModelRequest['messages'] {
    try {
      if ((given.messages ?? given.input) != null && list.length > 0) return stepsOf(list);
    } catch (error) {
      throw new UsageError(messageOf(error));
    }
    throw new UsageError('The request has no messages.');
  }
}
