import { type Context, Hono } from 'hono';
import type { z } from 'zod';
import { messageOf, UnrepeatError, UsageError } from '../core/errors.js';
import { parseJson } from '../platform/parsing/json-text.js';
import { expectRole, type Role } from './access.js';
import { errorBody, Refusal } from './http.js';

/** One operation of the JSON API. Its check of the input and its OpenAPI description both come from this. */
export interface Route<Input extends z.ZodType = z.ZodType, Answer = unknown> {
  method: 'get' | 'post' | 'patch';
  /** Under `/api`, with at most one parameter, `{id}`. */
  path: string;
  summary: string;
  /** The least role that may call it. The default is `operator`. */
  role?: Role;
  /** The query of a `get`, and otherwise the body. */
  input?: Input;
  /** The body is a file's bytes, and no JSON. */
  takesFile?: boolean;
  /** The fields that are promised. There may be more. A route that promises none serves our UI, and is not described. */
  output?: z.ZodType;
  answer(input: z.output<Input>, id: string, request: Routed): Promise<Answer>;
}

type Shape<Value> = Value extends object ? { readonly [Key in keyof Value]: Shape<Value[Key]> } : Value;

/** How a client sees a route. `name` is such as `get /lessons/{id}`. */
export interface Signature<Name extends string = string, Input = unknown, Answer = unknown> {
  name: Name;
  input: Input;
  answer: Answer;
}

/** `signature` is only ever a type, which the UI's client is checked against. */
export const route = <
  const Method extends Route['method'],
  const Path extends string,
  Answer extends Shape<z.input<Output>>,
  Input extends z.ZodType = z.ZodUndefined,
  Output extends z.ZodType = z.ZodUnknown,
>(
  given: Route<Input, Answer> & { method: Method; path: Path; output?: Output },
): Route & { signature?: Signature<`${Method} ${Path}`, z.input<Input>, Answer> } => given as Route;

/** What the server knows of a request before it is routed. */
export interface Admitted {
  role: Role;
  body: Buffer;
}

export interface Routed extends Admitted {
  /** Aborts when the client has left. */
  signal: AbortSignal;
}

/** A role is checked once the route is known, so that no other spelling of a path gets round it. */
export function application(routes: readonly Route[], description: object): Hono<{ Bindings: Admitted }> {
  const app = new Hono<{ Bindings: Admitted }>().basePath('/api');
  const failed = (status: number, message: string): Response => Response.json(errorBody(message), { status });
  app.get('/openapi.json', (context) => {
    expectRole(context.env.role, 'operator');
    return context.json(description);
  });
  for (const { method, path, role = 'operator', input, answer } of routes)
    app.on(method, path.replace('{id}', ':id'), async (context) => {
      expectRole(context.env.role, role);
      const given = input && checked(input, await inputOf(context));
      const id = context.req.param('id') ?? '';
      return Response.json(await answer(given, id, { ...context.env, signal: context.req.raw.signal }));
    });
  app.notFound(() =>
    failed(
      404,
      "There is no such route. /api/openapi.json lists them, and a model client's base URL ends in /v1.",
    ),
  );
  app.onError((error) => failed(statusOf(error), messageOf(error)));
  return app;
}

async function inputOf({ req: request, env }: Context): Promise<unknown> {
  if (request.method === 'GET') return request.query();
  const text = (env.body as Buffer).toString().trim();
  const value = parseJson(text || '{}');
  if (value === undefined) throw new Refusal(400, 'The body is not valid JSON.');
  return value;
}

function checked(schema: z.ZodType, value: unknown): unknown {
  const { data, error } = schema.safeParse(value);
  const [issue] = error?.issues ?? [];
  if (issue) throw new Refusal(400, `${issue.path.join('.') || 'The input'}: ${issue.message}.`);
  return data;
}

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  if (error instanceof UsageError) return 400;
  return error instanceof UnrepeatError ? 503 : 500;
}
