import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { messageOf, UnrepeatError, UsageError } from '../core/errors.js';
import { parseJson } from '../system/json-text.js';
import { errorBody, Refusal } from './http.js';

/** One operation of the JSON API. Its check of the input and its OpenAPI description both come from this. */
export interface Route<Input extends z.ZodType = z.ZodType, Answer = unknown> {
  method: 'get' | 'post' | 'patch';
  /** Under `/api`, with at most one parameter, `{id}`. */
  path: string;
  summary: string;
  /** The query of a `get`, and otherwise the body. */
  input?: Input;
  /** The body is a file's bytes, and no JSON. */
  takesFile?: boolean;
  /** The fields that are promised. There may be more. A route that promises none serves our UI, and is not described. */
  output?: z.ZodType;
  answer(input: z.output<Input>, id: string, body: Buffer): Promise<Answer>;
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

export function application(routes: readonly Route[], description: object): Hono {
  const app = new Hono().basePath('/api');
  const failed = (status: number, message: string): Response => Response.json(errorBody(message), { status });
  app.get('/openapi.json', (context) => context.json(description));
  for (const { method, path, input, answer } of routes)
    app.on(method, path.replace('{id}', ':id'), async (context) =>
      Response.json(
        await answer(
          input && checked(input, await inputOf(context)),
          context.req.param('id') ?? '',
          (context.env as { body: Buffer }).body,
        ),
      ),
    );
  app.notFound(() =>
    failed(
      404,
      "There is no such route. /api/openapi.json lists them, and a model client's base URL ends in /v1.",
    ),
  );
  app.onError((error) => {
    const status =
      error instanceof Refusal
        ? error.status
        : error instanceof UsageError
          ? 400
          : error instanceof UnrepeatError
            ? 503
            : 500;
    return failed(status, messageOf(error));
  });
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

const schemaOf = (type: z.ZodType): z.core.JSONSchema.BaseSchema => {
  const { $schema: _, ...schema } = z.toJSONSchema(type, { io: 'input' });
  return schema;
};
const content = (type: z.ZodType): object => ({
  content: { 'application/json': { schema: schemaOf(type) } },
});
const file = { content: { 'application/octet-stream': {} } };
const failure = z.object({ error: z.object({ message: z.string() }) });

export function openApi(routes: readonly Route[], version: string): object {
  const paths: Record<string, object> = {};
  for (const { method, path, summary, input, takesFile, output } of routes) {
    if (!output) continue;
    const query = method === 'get' && input ? Object.entries(schemaOf(input).properties ?? {}) : [];
    const operation = {
      summary,
      parameters: [
        ...(path.includes('{id}')
          ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }]
          : []),
        ...query.map(([name, schema]) => ({ name, in: 'query', schema })),
      ],
      requestBody: takesFile ? file : method !== 'get' && input ? content(input) : undefined,
      responses: {
        200: { description: 'Done', ...content(output) },
        default: { description: 'Not done', ...content(failure) },
      },
    };
    paths[`/api${path}`] = { ...paths[`/api${path}`], [method]: operation };
  }
  const securitySchemes = { token: { type: 'http', scheme: 'bearer' } };
  return {
    openapi: '3.1.0',
    info: { title: 'unrepeat', version },
    paths,
    components: { securitySchemes },
    security: [{}, { token: [] }],
  };
}
