import type { ModelRequest } from '../../../core/model.js';
import { requestTokens } from '../fit.js';
import { type Failure, isOverflow } from './failure.js';

const fullRoom = 16_384;
const leastRoom = 1024;
/** With less room than this, a reply with no thought is better than a thought with no reply. */
const enoughRoom = 4096;
/** Saves these a first reply that is all thought. Any other model shows that it thinks by being cut off. */
const knownThinkers = /[:/](?:o\d|gpt-(?:[5-9]|oss)|gemini-(?:2\.5|[3-9]))/;

export const isKnownThinker = (name: string): boolean => knownThinkers.test(name);

/** What a server turned out to allow. */
export interface RoomLimits {
  contextSize: number;
  mostRoom?: number;
}

/** The output tokens beyond `maxTokens` that a model may have for thinking. */
export function roomToThink(request: ModelRequest, { contextSize, mostRoom = Infinity }: RoomLimits): number {
  const { maxTokens, maxThinkingTokens = fullRoom } = request;
  return Math.max(0, Math.min(maxThinkingTokens, mostRoom, contextSize - requestTokens(request) - maxTokens));
}

/** Tighter limits, where a request may have been refused for the room that it asked for. They always give less room. */
export function limitsAfter(
  failure: Failure,
  request: ModelRequest,
  limits: RoomLimits,
): RoomLimits | undefined {
  const room = roomToThink(request, limits);
  if (room === 0 || !(isOverflow(failure) || refusesLimit(failure))) return undefined;
  const stated = /maximum context length (?:is|of) (\d+)/i.exec(failure.said)?.[1];
  const asStated = { ...limits, contextSize: Math.min(limits.contextSize, Number(stated ?? Infinity)) };
  if (roomToThink(request, asStated) < room) return asStated;
  return { ...limits, mostRoom: room >= 2 * leastRoom ? Math.floor(room / 2) : 0 };
}

function refusesLimit({ status = 0, said, body }: Failure): boolean {
  const parameter = /"param":\s*"([^"]*)"/.exec(body)?.[1];
  return [400, 422].includes(status) && /max_?(?:completion_?|output_?)?tokens/i.test(`${said} ${parameter}`);
}

/** The `reasoning_effort` for a server that takes one. gpt-oss cannot stop thinking, but can be brief. */
export function effortFor(name: string, room: number): 'none' | 'low' | undefined {
  if (room >= enoughRoom) return undefined;
  return name.includes('gpt-oss') ? 'low' : 'none';
}
