import { isObject } from '../../core/json.js';
import { withInsertsInText } from '../../platform/parsing/json-insert.js';
import { withoutItemsInText } from '../../platform/parsing/json-remove.js';
import { parseJson } from '../../platform/parsing/json-text.js';
import type { Adapting } from '../adapters/adapting.js';
import type { Turn } from '../conversation/turn.js';
import { mayBeSigned } from '../thinking/signed-blocks.js';
import { CallDeclined } from '../watch/guards.js';
import { type WireTurn, wireTurn } from './index.js';
import type { RouteKind } from './routes.js';

interface Attached {
  mode: string;
  turn(request: object, conversation?: string): Promise<Turn | undefined>;
  adapting: Adapting;
}

export interface WireRequest {
  route: RouteKind;
  /** Absent where it is no text, or may not be changed. */
  body?: string;
  conversation?: string;
  /** It is one of unrepeat's own calls, or says so. */
  isOwn: boolean;
}

/** How to send a request, and look at the answer, through one client. */
export interface Transport<Answer> {
  /** With no body, it sends the request's own. */
  send(body?: string): Promise<Answer>;
  /** The text of an answer with status 400. The answer stays readable. */
  refusalIn(answer: Answer): Promise<string | undefined>;
}

/** One request of the host, for the `fetch` wrapper and the proxy alike. */
export interface WireCall {
  turn?: WireTurn;
  /** Its answer may be read, so it must not come compressed. */
  isRead: boolean;
  /** Sends the request with our inserts, or else the body that a review gave. */
  send<Answer>(transport: Transport<Answer>, body?: string): Promise<Answer>;
}

/** Throws `CallDeclined` for a request whose reply could bring a call past an approval guard. */
export async function wireCall(memory: Attached, request: WireRequest): Promise<WireCall> {
  const { route, body, conversation, isOwn } = request;
  const { failsClosed, guardedTurn, recovery } = memory.adapting;
  const isAdvised = memory.mode !== 'off' && !isOwn;
  const hasTurn = route === 'model' && body !== undefined && (isAdvised || failsClosed);
  const turn = hasTurn
    ? await wireTurn(isOwn ? { turn: guardedTurn } : memory, body, conversation)
    : undefined;
  if (failsClosed && !turn && (route === 'model' || route === 'unknown'))
    throw new CallDeclined(unread[route]);

  const isCount = route === 'count';
  const advised = isCount && isAdvised ? await counted(memory, request) : turn?.body;
  const isSigned = (isCount || route === 'model') && body !== undefined && mayBeSigned(body);
  return {
    turn,
    isRead: turn !== undefined || isSigned,
    send({ send, refusalIn }, changed = advised) {
      const text = changed ?? body ?? '';
      const parsed = isSigned ? parseJson(text) : undefined;
      if (!isObject(parsed)) return send(changed);
      return recovery.send({
        request: parsed,
        send: (omitted) => send(omitted.length > 0 ? withoutItemsInText(text, omitted) : changed),
        refusalIn,
        isCount,
      });
    },
  };
}

const unread = {
  model:
    "A tool needs approval, and this request cannot be guarded. Send it as uncompressed JSON with its messages. In place of AWS Signature 4, use an API key or the AI SDK's middleware.",
  unknown:
    'A tool needs approval, and replies on this route cannot be checked for its calls. Use chat completions, Responses or Messages, or send this request through a client that is not guarded.',
};

async function counted(
  { adapting }: Attached,
  { body = '', conversation }: WireRequest,
): Promise<string | undefined> {
  const request = parseJson(body);
  const inserts = isObject(request) ? await adapting.preview(request, conversation) : [];
  return inserts.length > 0 ? withInsertsInText(body, inserts) : undefined;
}
