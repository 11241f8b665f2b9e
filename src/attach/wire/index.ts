import { unescape as decoded } from 'node:querystring';
import { moves } from '../../core/intervention.js';
import { isObject } from '../../core/json.js';
import { withInsertsInText } from '../../platform/parsing/json-insert.js';
import { parseJson } from '../../platform/parsing/json-text.js';
import type { Turn } from '../conversation/turn.js';

export const conversationHeader = 'x-unrepeat-conversation';
const moveHeader = 'x-unrepeat-move';

/** A header holds ASCII, so any other id travels percent-encoded. */
export function conversationNamed(header: string | null | undefined): string | undefined {
  return header ? decoded(header) : undefined;
}

/** A turn as bytes on the wire, for the `fetch` wrapper and the proxy alike. */
export interface WireTurn {
  /** Ours, for the response. */
  headers(): Record<string, string>;
  /** To send in place of the request's own. Absent where there is nothing to add. */
  body?: string;
  /** As a turn's, with the body to send in place of its inserts. */
  review?(response: string, signal?: AbortSignal | null, state?: 'begun'): Promise<string | undefined>;
  streamsWords?: boolean;
  /** To be given each piece of a successful response, before the client gets it. */
  see(bytes: Uint8Array): void;
  /** To be called however the call ends. A reply that broke off, or that a person stopped, is not the agent's. */
  end(isWhole?: boolean): void;
}

/** A reply longer than this is passed on, and not recorded. */
const mostCharacters = 32_000_000;
/** A client may act on one of these at once, without waiting for the connection to close. */
const lastEvent = /^data: ?(?:\[DONE\]|\{"type": ?"(?:message_stop|response\.(?:completed|incomplete))")/m;

/** Gives nothing for a body that is no model's request, or where the memory takes no part. */
export async function wireTurn(
  memory: { turn(request: object, conversation?: string): Promise<Turn | undefined> },
  body: string,
  conversation?: string,
): Promise<WireTurn | undefined> {
  const request = parseJson(body);
  if (!isObject(request) || (request.messages ?? request.input ?? request.prompt) == null) return undefined;
  const turn = await memory.turn(request, conversation);
  if (!turn) return undefined;

  const { review } = turn;
  const decoder = new TextDecoder();
  const pieces: string[] = [];
  let size = 0;
  let unfinished = '';
  const end = (isWhole = false): void =>
    turn.end(isWhole && size > 0 && size <= mostCharacters ? pieces.splice(0).join('') : undefined);
  return {
    headers() {
      const move = moves.findLast((gravest) => turn.interventions.some((one) => one.move === gravest));
      return {
        [conversationHeader]: encodeURIComponent(turn.conversation),
        ...(move && { [moveHeader]: move }),
      };
    },
    streamsWords: turn.streamsWords,
    review:
      review &&
      (async (response, signal, state) => {
        const inserts = await review(response, signal, state);
        return inserts && withInsertsInText(body, inserts);
      }),
    body: turn.inserts.length > 0 ? withInsertsInText(body, turn.inserts) : undefined,
    see(bytes) {
      size += bytes.length;
      if (size > mostCharacters) return;
      const text = decoder.decode(bytes, { stream: true });
      pieces.push(text);
      unfinished += text;
      if (!/\n\r?\n$/.test(text.slice(-3))) return;
      if (lastEvent.test(unfinished)) end(true);
      unfinished = '';
    },
    end,
  };
}

/** A status that clients do not retry, with a body in the form that they show. */
export const declinedBody = ({ message }: Error): object => ({
  type: 'error',
  error: { type: 'permission_error', code: 'call_declined', message },
});
