import type { JsonObject } from '../../core/json.js';
import type { Usage } from '../../core/message.js';
import { usageOf } from '../messages/usage.js';
import type { Operation } from './operation.js';
import type { Span } from './span.js';

/** One convention for naming attributes. It says nothing of a span that does not follow it. */
export type Dialect = (span: Span) => (Pick<Operation, 'kind'> & Partial<Operation>) | undefined;

/** Every convention counts cached tokens inside the input. */
export function spanUsage(attributes: JsonObject): Usage | undefined {
  const first = (...keys: string[]): JsonObject[string] =>
    keys.map((key) => attributes[key]).find((value) => value != null);
  return usageOf({
    input: first(
      'gen_ai.usage.input_tokens',
      'gen_ai.usage.prompt_tokens',
      'llm.token_count.prompt',
      'ai.usage.inputTokens',
      'ai.usage.promptTokens',
    ),
    output: first(
      'gen_ai.usage.output_tokens',
      'gen_ai.usage.completion_tokens',
      'llm.token_count.completion',
      'ai.usage.outputTokens',
      'ai.usage.completionTokens',
    ),
    cachedTokens: first(
      'gen_ai.usage.cache_read.input_tokens',
      'gen_ai.usage.cache_read_input_tokens',
      'llm.token_count.prompt_details.cache_read',
      'ai.usage.inputTokenDetails.cacheReadTokens',
      'ai.usage.cachedInputTokens',
    ),
  });
}
