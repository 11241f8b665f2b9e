import { messageOf } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { ownCallHeader } from '../../core/model.js';
import { withInsertsInText } from '../../platform/parsing/json-insert.js';
import { withoutItemsInText } from '../../platform/parsing/json-remove.js';
import { parseJson } from '../../platform/parsing/json-text.js';
import type { Adapting } from '../adapters/adapting.js';
import { sessionIn } from '../conversation/session.js';
import { mayBeSigned } from '../thinking/signed-blocks.js';
import { CallDeclined } from '../watch/guards.js';
import { type WireTurn, wireTurn } from './index.js';
import { type Readable, readable, type WireRequest } from './request.js';
import type { RouteKind } from './routes.js';

interface Attached {
  mode: string;
  adapting: Adapting;
}

/** How to send a request, and look at the answer, through one client. */
export interface Transport<Answer> {
  /** With no body, it sends the request's own. One that is given is not compressed. */
  send(body?: string): Promise<Answer>;
  /** The text of an answer with status 400. The answer stays readable. */
  refusalIn(answer: Answer): Promise<string | undefined>;
}

/** One request of the host, for the `fetch` wrapper and the proxy alike. */
export interface WireCall {
  turn?: WireTurn;
  /** Its answer may be read, so it must not come compressed. */
  isRead: boolean;
  /** It was not read, since its body is past the limit once it is decompressed. */
  isTooLarge?: boolean;
  /** Sends the request with our inserts, or else the body that a review gave. */
  send<Answer>(transport: Transport<Answer>, body?: string): Promise<Answer>;
}

const untouched: WireCall = { isRead: false, send: ({ send }) => send() };

/** Throws `CallDeclined` for a request whose reply could bring a call past an approval guard. */
export async function wireCall(memory: Attached, route: RouteKind, given: WireRequest): Promise<WireCall> {
  if (route === 'harmless') return untouched;
  if (route === 'unknown') return unread(memory, given, otherRoute);
  let read: Readable;
  try {
    read = await readable(given);
  } catch (error) {
    const isTooLarge = error instanceof RangeError;
    const cause = isTooLarge ? `Its body is over ${given.limit / 2 ** 20} MiB` : messageOf(error);
    return route === 'count' ? untouched : { ...unread(memory, given, cause), isTooLarge };
  }
  const { text, request } = read;
  const { adapting } = memory;
  const isCount = route === 'count';
  const isAdvised = isAdvising(memory, given);
  const naming = [given.conversation, sessionIn(request, given.header)] as const;
  const opened = isCount
    ? undefined
    : await (isAdvised ? adapting.turn : adapting.guardedTurn)(request, ...naming);
  const turn = opened && wireTurn(opened, text);
  const inserts = isCount && isAdvised ? await adapting.preview(request, ...naming) : (opened?.inserts ?? []);
  const advised = inserts.length > 0 ? withInsertsInText(text, inserts) : undefined;
  const isSigned = mayBeSigned(text);
  return {
    turn,
    isRead: turn !== undefined || isSigned,
    send({ send, refusalIn }, changed = advised) {
      if (!isSigned) return send(changed);
      const parsed = changed === undefined ? request : (parseJson(changed) as JsonObject);
      return adapting.recovery.send({
        request: parsed,
        send: (omitted) => send(omitted.length > 0 ? withoutItemsInText(changed ?? text, omitted) : changed),
        refusalIn,
        isCount,
      });
    },
  };
}

/** Not while the memory is off, nor for one of unrepeat's own calls. */
const isAdvising = ({ mode }: Attached, { header }: WireRequest): boolean =>
  mode !== 'off' && header(ownCallHeader) === undefined;

const otherRoute =
  "Its route is not one that unrepeat reads. Call the model by chat completions, Responses, Messages, Gemini's generateContent or Bedrock's Converse";

function unread(memory: Attached, request: WireRequest, cause: string): WireCall {
  const { failsClosed, warnUnread } = memory.adapting;
  if (failsClosed)
    throw new CallDeclined(
      `A tool needs approval, and this request cannot be guarded. ${cause}. To send it unguarded, use a client that has no approval guard.`,
    );
  if (isAdvising(memory, request) && request.method.toUpperCase() === 'POST') warnUnread(request.path, cause);
  return untouched;
}
