import type { JsonObject } from '../../core/json.js';
import { type Insert, type Path, withInserts } from '../../platform/parsing/json-insert.js';
import { withoutItems } from '../../platform/parsing/json-remove.js';
import type { Memory } from '../memory/index.js';
import { type AttachOptions, conversationIn, expectMemory, untilPassed } from './attachment.js';

// LangChain's types by their shape, so that it need not be installed.

interface Message {
  type: string;
  content: unknown;
}

interface Config {
  configurable?: { thread_id?: unknown };
  signal?: AbortSignal;
}

interface Request {
  messages: Message[];
  systemMessage?: Message;
  model?: unknown;
  tools?: readonly object[];
  runtime?: Config;
}

/** Middleware for `createAgent`. The conversation is the graph's `thread_id`, unless you name another. */
export function recallMiddleware(memory: Memory, options: AttachOptions = {}) {
  expectMemory(memory, 'recallMiddleware');
  return {
    name: 'unrepeat',
    wrapModelCall: <Own extends Request, Reply>(
      request: Own,
      handler: (request: Own) => Reply | Promise<Reply>,
    ): Promise<Reply> => around(memory, options, request, (messages) => handler({ ...request, messages })),
  };
}

/** For a node of your own graph: a function to call in place of the model's `invoke`. */
export function recallModel<Messages, Own extends Config, Reply>(
  memory: Memory,
  model: { invoke(messages: Messages, config?: Own): Promise<Reply> },
  options: AttachOptions = {},
): (messages: Messages & readonly object[], config?: Own) => Promise<Reply> {
  expectMemory(memory, 'recallModel');
  // Providers keep what `bindTools` was given in one of these.
  const { config: bound, defaultOptions, kwargs } = Object(model);
  const tools = bound?.tools ?? defaultOptions?.tools ?? kwargs?.tools;
  return (messages, config) =>
    around(
      memory,
      options,
      { messages: messages as never, model, tools: Object(config).tools ?? tools, runtime: config },
      (advised) => model.invoke(advised as Messages, config),
    );
}

/** The advice goes to the model in copies of the messages, and never enters the graph's state. */
async function around<Reply>(
  memory: Memory,
  options: AttachOptions,
  { messages: given, systemMessage, model, tools, runtime }: Request,
  call: (messages: Message[]) => Reply | Promise<Reply>,
): Promise<Reply> {
  // A model also takes one text, or a prompt template's value.
  const messages: Message[] = Array.isArray(given) ? given : (Object(given).toChatMessages?.() ?? [given]);
  const send = (advised: Message[]): Promise<Reply> =>
    memory.adapting.recovery.call(
      { system: systemMessage?.content, messages: advised } as unknown as JsonObject,
      (omitted) => call(withoutBlocks(advised, omitted)),
    );
  const request = {
    system: systemMessage?.content || undefined,
    messages: messages.map(plain),
    model: nameOf(model),
    tools: tools?.map(toolOf),
  };
  const turn = await memory.turn(
    request,
    conversationIn(options) ?? (runtime?.configurable?.thread_id as string | undefined),
  );
  if (!turn) return send(messages);
  const advised = (inserts: readonly Insert[]): Message[] =>
    withInserts(
      request,
      inserts.filter((one) => 'before' in one),
    ).messages.flatMap(({ content }, at) => {
      const message = messages[at] as Message;
      const own = content === request.messages[at]?.content ? message : withContent(message, content);
      return [
        own,
        ...inserts.flatMap((one) => ('next' in one && one.path[1] === at ? (one.next as Message[]) : [])),
      ];
    });
  // Only the calls of the last message are still to run.
  const pending = (reply: Reply): object => ({ message: messagesIn(reply).at(-1) });
  const reply = await untilPassed(turn, (inserts) => send(advised(inserts)), pending, runtime?.signal);
  const said = messagesIn(reply);
  turn.end({ messages: said, usage: Object(said[0]).usage_metadata });
  return reply;
}

function withoutBlocks(messages: Message[], omitted: readonly Path[]): Message[] {
  const untouched = new Set(messages);
  return withoutItems({ messages }, omitted).messages.map((message) =>
    untouched.has(message) ? message : withContent(message, message.content),
  );
}

/** A model that was named by a string keeps the name among its defaults. */
function nameOf(given: unknown): unknown {
  const { model, _defaultConfig } = Object(Object(given).bound ?? given);
  return model ?? _defaultConfig?.model;
}

/** A structured answer comes with the messages that gave it: from an agent, or from a model with `includeRaw`. */
function messagesIn(reply: unknown): object[] {
  const given = Object(reply);
  if ('structuredResponse' in given && Array.isArray(given.messages)) return given.messages.map(plain);
  const message = plain('raw' in given && 'parsed' in given ? given.raw : reply);
  const isMessage = ['ai', 'assistant'].includes(message.role) || 'tool_calls' in message;
  return [isMessage ? message : { role: 'assistant', content: [{ json: reply }] }];
}

function plain(given: unknown): { role: string; content: unknown } {
  const message = objectForm(given);
  const role = message.role ?? message.type;
  return { ...message, role: role === 'human' ? 'user' : role };
}

/** LangChain also takes a string, a pair of role and content, or an object with a role. */
function objectForm(given: unknown) {
  if (typeof given === 'string') return { role: 'user', content: given };
  if (Array.isArray(given)) return { role: given[0], content: given[1] };
  return Object(given);
}

/** Tracers read a message from its `lc_kwargs`. */
function withContent(message: Message & { lc_kwargs?: object }, content: unknown): Message {
  if (typeof message === 'string') return content as Message;
  if (Array.isArray(message)) return message.with(1, content) as never;
  const kwargs = message.lc_kwargs && { lc_kwargs: { ...message.lc_kwargs, content } };
  return Object.assign(Object.create(Object.getPrototypeOf(message)), message, { content }, kwargs);
}

const schemas = new WeakMap<object, object>();

/** A Zod 4 schema can give its JSON Schema. An older one is recorded without its arguments. */
function toolOf(tool: { name?: string; description?: string; schema?: object }): object {
  const { name, description, schema } = tool;
  if (!schema) return tool;
  if (!schemas.has(schema)) schemas.set(schema, jsonSchemaOf(schema));
  return { name, description, parameters: schemas.get(schema) };
}

function jsonSchemaOf(schema: object): object {
  try {
    return '~standard' in schema
      ? Object(schema)['~standard'].jsonSchema.input({ target: 'draft-07' })
      : schema;
  } catch {
    return {};
  }
}
