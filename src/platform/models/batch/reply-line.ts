import { z } from 'zod';
import { fingerprint, isObject, type Json } from '../../../core/json.js';
import type { Usage } from '../../../core/message.js';
import type { Reply } from '../../../core/model.js';
import { withoutReasoning } from '../reasoning.js';
import { toArguments } from '../sdk/reply.js';

/** A request that the provider did not answer. */
export interface FailedRequest {
  message: string;
  /** The prompt is too long, so sending it again is of no use. */
  overflow: boolean;
  /** Tells this line from another failure of the same request. */
  mark: string;
}

export type ReplyLine =
  { id: string; reply: Reply } | { id: string; failure: FailedRequest } | { problem: string };

const count = z.union([z.number(), z.string()]).pipe(z.coerce.number<string | number>().nonnegative());
const usageShape = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count }).optional().catch(undefined),
});
const callShape = z.object({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: z.string() }),
});
const choiceShape = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(callShape).nullish(),
  }),
});
const completionShape = z.object({
  choices: z.tuple([choiceShape], z.unknown()),
  usage: usageShape.optional().catch(undefined),
});

/** Reads one line of OpenAI's batch output, or of its file of errors. */
export function replyLine(line: Json): ReplyLine {
  if (!isObject(line) || typeof line.custom_id !== 'string') return { problem: 'It has no "custom_id".' };
  const id = line.custom_id.trim();
  const response = isObject(line.response) ? line.response : {};
  const status = count.catch(200).parse(response.status_code);
  const error = line.error || (isObject(response.body) && response.body.error);
  if (error || status >= 400) {
    const { code, message } = isObject(error) ? error : { code: undefined, message: error };
    const said =
      [message, code].find((part): part is string => typeof part === 'string' && part !== '') ??
      `Status ${status}.`;
    const overflow = code === 'context_length_exceeded';
    return {
      id,
      failure: { message: said, overflow, mark: fingerprint(line, 16) },
    };
  }
  const completion = completionShape.safeParse(response.body);
  if (completion.success) return { id, reply: replyOf(completion.data) };
  return { problem: 'It has no text at response.body.choices[0].message.content, and no "error".' };
}

function replyOf({ choices: [choice], usage }: z.infer<typeof completionShape>): Reply {
  const { content, refusal, tool_calls: toolCalls } = choice.message;
  const text = Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');
  const calls = (toolCalls ?? []).map((call, at) => ({
    id: call.id || `call_${at}`,
    name: call.function.name,
    arguments: toArguments(call.function.arguments),
  }));
  const refused = Boolean(refusal) || choice.finish_reason === 'content_filter';
  const finish = refused ? 'refusal' : choice.finish_reason === 'length' ? 'length' : 'stop';
  return { text: withoutReasoning(text), calls, finish, usage: usageOf(usage) };
}

/** No prompt is free, so a count of 0 means that nothing was counted. */
function usageOf(usage?: z.infer<typeof usageShape>): Usage | undefined {
  if (!usage?.prompt_tokens) return undefined;
  const cachedTokens = usage.prompt_tokens_details?.cached_tokens;
  return {
    inputTokens: usage.prompt_tokens,
    outputTokens: usage.completion_tokens,
    ...(cachedTokens ? { cachedTokens } : {}),
  };
}
