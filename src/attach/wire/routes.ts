/**
 * - `model`: a call of a model, in a form that we read.
 * - `count`: asks how many tokens such a call would take.
 * - `harmless`: known to bring back no tool call.
 * - `unknown`: any other, which may.
 */
export type RouteKind = 'model' | 'count' | 'harmless' | 'unknown';

const model = /\/(?:chat\/completions|responses|messages)\/?$/;
const count = /\/(?:messages\/count_tokens|responses\/input_tokens)\/?$/;
const harmlessPosts = [
  /\/(?:embeddings|moderations|rerank|tokenize|responses\/compact|responses\/[\w-]+\/cancel)\/?$/,
  /\/(?:audio\/(?:speech|transcriptions|translations)|images\/(?:generations|edits|variations))\/?$/,
  /\/(?:files|uploads(?:\/[\w-]+\/(?:parts|complete|cancel))?)\/?$/,
  /\/vector_stores(?:\/[\w-]+(?:\/(?:search|files|file_batches))?)?\/?$/,
];
/** OpenAI only stores messages here. Mistral calls a model, and takes `inputs` for it. */
const conversations = /\/conversations(?:\/[\w-]+\/items)?\/?$/;
/** These fetch a reply that was made earlier. */
const storedReplies = /\/(?:responses|completions|threads|batches|interactions)(?:\/|$)/;

export function routeKind(method: string, path: string, body?: string): RouteKind {
  const verb = method.toUpperCase();
  if (['HEAD', 'OPTIONS', 'DELETE'].includes(verb)) return 'harmless';
  if (verb === 'GET') return storedReplies.test(path) ? 'unknown' : 'harmless';
  if (verb !== 'POST') return 'unknown';
  if (model.test(path)) return 'model';
  if (count.test(path)) return 'count';
  if (conversations.test(path)) return body?.includes('"inputs"') ? 'unknown' : 'harmless';
  return harmlessPosts.some((route) => route.test(path)) ? 'harmless' : 'unknown';
}
