import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { OwnMemory } from '../attach/memory/index.js';
import { messageOf } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { Store } from '../core/store.js';
import { parseJson } from '../platform/parsing/json-text.js';
import type { Personal } from '../platform/redaction/personal.js';
import { buildTraces, forgetOldSpans, holdSpans, type Readiness, spansIn } from '../traces/received-spans.js';
import { decodeOtlp } from '../traces/spans/protobuf.js';
import { Refusal, tooLarge } from './http.js';
import type { Handler } from './proxy.js';

export interface Receiver {
  handle: Handler;
  build(readiness: Readiness): Promise<void>;
  stop(): void;
}

const retryMs = 30_000;
const protobuf = 'application/x-protobuf';

/** OTLP over HTTP. A request is answered once its spans are stored, and trajectories are built from them later. */
export function receiver(
  memory: OwnMemory,
  { limit, redact = [], emit }: { limit: number; redact?: readonly Personal[]; emit: Emit },
): Receiver {
  let dueAt = 0;
  let received = 0;
  let building = Promise.resolve();
  const inTurn = (work: (store: Store) => Promise<void>): Promise<void> => {
    if (memory.records) building = building.then(memory.store).then(work).catch(memory.onStoreError);
    return building;
  };
  function build(readiness: Readiness): Promise<void> {
    dueAt = Date.now() + retryMs;
    return inTurn(async (store) => {
      const before = received;
      const someWait = await buildTraces(store, readiness, emit);
      dueAt = someWait || received > before ? 0 : Infinity;
    });
  }
  const timers = [
    setInterval(() => Date.now() >= dueAt && build('quiet'), 500),
    setInterval(() => inTurn(forgetOldSpans), 600_000),
  ];

  async function receive(request: JsonObject): Promise<void> {
    const spans = memory.records ? spansIn(request, redact) : [];
    if (spans.length === 0) return;
    await memory
      .store()
      .then((store) => holdSpans(store, spans))
      .catch((error) => {
        memory.onStoreError(error);
        throw new Refusal(503, messageOf(error)); // An exporter tries again after a 503, and never after a 500.
      });
    dueAt = 0;
    received++;
  }

  return {
    handle: otlpHandler(receive, limit),
    build,
    stop() {
      for (const timer of timers) clearInterval(timer);
    },
  };
}

function otlpHandler(receive: (request: JsonObject) => Promise<void>, limit: number): Handler {
  return async ({ method, headers }, response, { pathname }, body) => {
    const isBinary = headers['content-type']?.startsWith(protobuf) ?? false;
    function answer(status: number, message?: string): void {
      response.writeHead(status, { 'content-type': isBinary ? protobuf : 'application/json' });
      response.end(isBinary ? statusOf(message) : JSON.stringify({ message }));
    }
    try {
      if (method !== 'POST') throw new Refusal(405, 'Send OTLP by POST.');
      const signal = pathname === '/v1/logs' ? 'logs' : 'traces';
      const bytes = await unpacked(body, headers['content-encoding'], limit);
      if (pathname !== '/v1/metrics')
        await receive(isBinary ? await decodeOtlp(bytes, signal) : objectIn(bytes));
      answer(200);
    } catch (error) {
      answer(error instanceof Refusal ? error.status : 400, messageOf(error));
    }
  };
}

async function unpacked(body: Buffer, encoding = 'identity', limit: number): Promise<Buffer> {
  if (encoding === 'identity') return body;
  if (encoding !== 'gzip') throw new Refusal(415, 'Send the body plain, or with gzip.');
  return promisify(gunzip)(body, { maxOutputLength: limit }).catch(({ code }) => {
    throw code === 'ERR_BUFFER_TOO_LARGE'
      ? tooLarge(limit)
      : new Refusal(400, 'The body is not valid gzip. Send it again, or without Content-Encoding.');
  });
}

function objectIn(bytes: Buffer): JsonObject {
  const value = bytes.length === 0 ? {} : parseJson(bytes.toString().trim());
  if (isObject(value)) return value;
  throw new Refusal(400, `The body is not OTLP in JSON. For protobuf, send the content type ${protobuf}.`);
}

/** A `google.rpc.Status` with only its message, whose length takes two bytes. Success is no bytes at all. */
function statusOf(message?: string): Buffer {
  const text = Buffer.from(message?.slice(0, 2000) ?? '');
  return message
    ? Buffer.concat([Buffer.from([0x12, 0x80 | (text.length & 0x7f), text.length >> 7]), text])
    : text;
}
