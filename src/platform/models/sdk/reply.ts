import type { LanguageModelV3GenerateResult } from '@ai-sdk/provider';
import { isObject, type Json } from '../../../core/json.js';
import type { ToolCall, Usage } from '../../../core/message.js';
import type { ModelRequest, Reply } from '../../../core/model.js';
import { withoutReasoning } from '../reasoning.js';
import type { Echo } from './prompt.js';

type Result = LanguageModelV3GenerateResult;

export function toReply(result: Result, request: ModelRequest, provider: string): Reply {
  const echo: Echo = { provider, reasoning: [], calls: {} };
  const calls: ToolCall[] = [];
  for (const part of result.content) {
    if (part.type === 'reasoning') echo.reasoning.push({ text: part.text, options: part.providerMetadata });
    if (part.type === 'text') echo.text ??= part.providerMetadata;
    if (part.type !== 'tool-call' || part.providerExecuted) continue;
    // Some servers give every call the same id, or an empty one.
    const distinct = part.toolCallId && calls.every((call) => call.id !== part.toolCallId);
    const id = distinct ? part.toolCallId : `call_${request.messages.length}_${calls.length}`;
    calls.push({ id, name: part.toolName, arguments: toArguments(part.input) });
    if (part.providerMetadata) echo.calls[id] = part.providerMetadata;
  }
  const whole = withoutReasoning(rawText(result)) || unparsedCall(result);
  // Not every model takes stop sequences.
  const text = (request.stop ?? [])
    .filter(Boolean)
    .reduce((kept, stop) => kept.split(stop, 1)[0] ?? '', whole);
  const usage = toUsage(result);
  const echoes = echo.reasoning.length > 0 || echo.text || Object.keys(echo.calls).length > 0;
  const isCutOff = result.finishReason.unified === 'length' && text === whole;
  const finish = isCutOff ? 'length' : 'stop';
  return {
    text,
    calls,
    finish: isRefusal(result) ? 'refusal' : finish,
    ...(usage && { usage }),
    ...(echoes && { echo: JSON.parse(JSON.stringify(echo)) as Json }),
  };
}

/** Whether some of the output went on reasoning. */
export function thought(result: Result): boolean {
  const text = rawText(result);
  return (
    Boolean(result.usage.outputTokens.reasoning) ||
    result.content.some((part) => part.type === 'reasoning') ||
    withoutReasoning(text) !== text
  );
}

/** The server gave up in the middle of a reply, and still answered 200. */
export function brokeOff({ finishReason }: Result): boolean {
  const { unified, raw = unified }: { unified: string; raw: string | undefined } = finishReason;
  return unified === 'interrupted' || ['error', 'abort', 'insufficient_system_resource'].includes(raw);
}

/** Some providers' parsers take any JSON object for a reply. */
export function isBlank({ content, finishReason, usage }: Result): boolean {
  return (
    content.length === 0 && finishReason.unified === 'other' && !finishReason.raw && !usage.inputTokens.total
  );
}

function rawText(result: Result): string {
  return result.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

/** Gemini leaves out a call that it could not parse, and quotes it beside an empty reply. */
function unparsedCall({ finishReason, providerMetadata = {} }: Result): string {
  if (!/^(?:MALFORMED_FUNCTION|UNEXPECTED_TOOL)_CALL$/.test(finishReason.raw ?? '')) return '';
  const quoted = Object.values(providerMetadata).find(({ finishMessage }) => finishMessage)?.finishMessage;
  return `${quoted ?? finishReason.raw}`;
}

function isRefusal({ finishReason, response }: Result): boolean {
  const body = response?.body as { choices?: { message?: { refusal?: string } }[] } | undefined;
  return finishReason.unified === 'content-filter' || Boolean(body?.choices?.[0]?.message?.refusal);
}

export function toArguments(input: string): Json {
  try {
    const parsed: unknown = JSON.parse(input.trim() || '{}');
    return isObject(parsed) ? parsed : input;
  } catch {
    return input;
  }
}

/** No prompt is free, so a count of 0 means that the server does not count. */
function toUsage({ usage: { inputTokens, outputTokens } }: Result): Usage | undefined {
  if (!inputTokens.total) return undefined;
  return {
    inputTokens: inputTokens.total,
    outputTokens: outputTokens.total ?? 0,
    ...(inputTokens.cacheRead ? { cachedTokens: inputTokens.cacheRead } : {}),
    ...(inputTokens.cacheWrite ? { cacheWriteTokens: inputTokens.cacheWrite } : {}),
  };
}
