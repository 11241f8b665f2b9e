import { z } from 'zod';
import type { Role, Tokens } from './access.js';
import type { Route } from './route.js';

const schemaOf = (type: z.ZodType): z.core.JSONSchema.BaseSchema => {
  const { $schema: _, ...schema } = z.toJSONSchema(type, { io: 'input' });
  return schema;
};
const content = (type: z.ZodType): object => ({
  content: { 'application/json': { schema: schemaOf(type) } },
});
const file = { content: { 'application/octet-stream': {} } };
const failure = z.object({ error: z.object({ message: z.string() }) });

const bearer = (description: string): object => ({ type: 'http', scheme: 'bearer', description });
const securitySchemes = {
  token: bearer('UNREPEAT_TOKEN. It may also be sent as x-unrepeat-token.'),
  reviewerToken: bearer(
    "UNREPEAT_REVIEWER_TOKEN, or else the token in the UI's address that `serve` printed. It may also be sent as x-unrepeat-token.",
  ),
};

/** The credentials that this server takes for a route. An empty object stands for none. */
function securityOf(role: Role, { token, reviewerToken }: Tokens): object[] {
  const reviewer = { reviewerToken: [] };
  if (role === 'reviewer') return [reviewer];
  if (token === undefined) return [{}];
  return role === 'agent' || reviewerToken === undefined ? [{ token: [] }, reviewer] : [reviewer];
}

export function openApi(routes: readonly Route[], version: string, tokens: Tokens): object {
  const paths: Record<string, object> = {};
  for (const { method, path, summary, role = 'operator', input, takesFile, output } of routes) {
    if (!output) continue;
    const query = method === 'get' && input ? Object.entries(schemaOf(input).properties ?? {}) : [];
    const jsonBody = method !== 'get' && input ? content(input) : undefined;
    const operation = {
      summary,
      security: securityOf(role, tokens),
      parameters: [
        ...(path.includes('{id}')
          ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }]
          : []),
        ...query.map(([name, schema]) => ({ name, in: 'query', schema })),
      ],
      requestBody: takesFile ? file : jsonBody,
      responses: {
        200: { description: 'Done', ...content(output) },
        default: { description: 'Not done', ...content(failure) },
      },
    };
    paths[`/api${path}`] = { ...paths[`/api${path}`], [method]: operation };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'unrepeat', version },
    paths,
    components: { securitySchemes },
  };
}
