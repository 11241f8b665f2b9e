import type { Json } from '../../core/json.js';
import { signedIdsIn } from '../thinking/signed-blocks.js';
import { type PartKind, paragraphBreak, type Splice } from './gate.js';

/** A part of the AI SDK's stream, as far as it is the same in versions 6 and 7. */
export interface Part {
  type: string;
  id?: string;
  text?: string;
  delta?: unknown;
  providerExecuted?: boolean;
  providerMetadata?: unknown;
  usage?: unknown;
  response?: { id?: string };
  finishReason?: { unified: string };
}

export function kindOfPart({ type, delta, providerExecuted, providerMetadata }: Part): PartKind {
  if (type === 'finish' || type === 'error') return 'held';
  if (type === 'tool-input-start' || type === 'tool-call') return providerExecuted ? 'waits' : 'held';
  // OpenAI refuses a reasoning item that lacks the item which followed it, so that kind waits for words.
  const isItem = Object.values(Object(providerMetadata)).some((own) => Object(own).itemId);
  return delta && (type === 'text-delta' || (type === 'reasoning-delta' && !isItem)) ? 'shown' : 'waits';
}

const blockOf = ({ type, id }: Part): string | undefined =>
  /^(?:text|reasoning)-/.test(type) ? `${type.split('-')[0]} ${id}` : undefined;

/** Closes what the client has, and goes on with the next reply, less its signed thinking. */
export function splicedParts({ sent, held, next }: Splice<Part>): Part[] {
  const begun = new Set(sent.flatMap((part) => blockOf(part) ?? []));
  const signed = new Set(next.filter((part) => signedIdsIn(part as unknown as Json).length > 0).map(blockOf));
  const isText = ({ type }: Part): boolean => type === 'text-delta';
  const firstWords = sent.some(isText) ? next.find(isText) : undefined;
  return [
    ...held.filter((part) => begun.has(blockOf(part) ?? '')),
    ...next
      .filter((part) => part.type !== 'stream-start' && !signed.has(blockOf(part) ?? ''))
      .map((part) => (part === firstWords ? { ...part, delta: paragraphBreak + part.delta } : part)),
  ];
}
