import { isObject } from '../../core/json.js';
import { addUsage, noUsage, type Usage } from '../../core/message.js';
import { type Field, field, numberOf, objectOf } from '../values.js';

/** Token counts in any dialect, with cached tokens inside the input and reasoning inside the output. */
export function usageOf(usage: Field): Usage | undefined {
  if (!isObject(usage)) return undefined;
  const count = (...names: string[]): number | undefined =>
    names
      .map((name) => field(usage, name))
      .map((value) => numberOf(isObject(value) ? value.total : value))
      .find((value) => value !== undefined);
  const input = count('inputTokens', 'promptTokens', 'promptTokenCount', 'input');
  const output = count('outputTokens', 'completionTokens', 'candidatesTokenCount', 'output');
  if (input === undefined && output === undefined) return undefined;

  const details = objectOf(
    usage.prompt_tokens_details ??
      usage.input_tokens_details ??
      field(usage, 'inputTokenDetails') ??
      usage.inputTokens,
  );
  // Anthropic counts these two beside the input. A gateway that reports `prompt_tokens` has added them already.
  const read = count('cacheReadInputTokens');
  const beside = 'prompt_tokens' in usage ? 0 : (read ?? 0) + (count('cacheCreationInputTokens') ?? 0);
  const cachedTokens =
    read ??
    numberOf(details.cached_tokens ?? details.cache_read ?? details.cacheReadTokens ?? details.cacheRead) ??
    count('cachedInputTokens', 'cachedTokens', 'cacheReadTokens', 'cachedContentTokenCount');
  return {
    inputTokens: (input ?? 0) + beside + (count('toolUsePromptTokenCount') ?? 0),
    outputTokens: (output ?? 0) + (count('thoughtsTokenCount') ?? 0),
    ...(cachedTokens ? { cachedTokens } : {}),
  };
}

/** Undefined where nothing was recorded, which is not the same as zero. */
export function totalUsage(usages: readonly (Usage | undefined)[]): Usage | undefined {
  return usages.some(Boolean)
    ? usages.reduce<Usage>((sum, usage) => addUsage(sum, usage), noUsage)
    : undefined;
}
