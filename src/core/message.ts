import type { Json, JsonObject } from './json.js';

export interface Message {
  /** A `tool` message holds the result of one call. */
  role: 'system' | 'user' | 'assistant' | 'tool';
  text: string;
  /** `https:` or `data:` URLs. */
  images?: readonly string[];
  calls?: readonly ToolCall[];
  result?: ToolResult;
  /** What the provider wants back unchanged on later turns, such as signed reasoning. */
  echo?: Json;
  /** Many requests begin with the messages up to this one, so a provider may cache them. */
  cacheable?: boolean;
}

export interface ToolCall {
  id: string;
  name: string;
  /** An object, or the raw text where the model wrote something else. */
  arguments: Json;
}

export interface ToolResult {
  callId: string;
  name: string;
  /** Set only where the tool or the trace said so. Many errors show in the text alone. */
  error?: boolean;
}

/**
 * What calling a tool changes.
 * - `read`: nothing.
 * - `write`: only its scene, so a replay may call it again to restore that scene.
 * - `external`: something that outlasts the scene, such as a real refund. It runs at most once.
 */
export type Effect = 'read' | 'write' | 'external';

export interface ToolSchema {
  name: string;
  description: string;
  /** JSON Schema of the arguments. */
  parameters: JsonObject;
  effect?: Effect;
}

export interface Usage {
  /** Includes cached tokens. */
  inputTokens: number;
  /** Includes reasoning tokens. */
  outputTokens: number;
  cachedTokens?: number;
  /** The input tokens that were put in a cache, which can cost more. */
  cacheWriteTokens?: number;
}

export const noUsage: Usage = { inputTokens: 0, outputTokens: 0 };

export function addUsage(a: Usage, b: Usage = noUsage): Usage {
  const cachedTokens = (a.cachedTokens ?? 0) + (b.cachedTokens ?? 0);
  const cacheWriteTokens = (a.cacheWriteTokens ?? 0) + (b.cacheWriteTokens ?? 0);
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    ...(cachedTokens > 0 && { cachedTokens }),
    ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
  };
}

/** A call as people and models read it: `refund({"cents":500})`. */
export function callText(call: Pick<ToolCall, 'name' | 'arguments'>): string {
  return `${call.name}(${typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments)})`;
}
