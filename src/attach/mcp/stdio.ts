import { addAbortSignal } from 'node:stream';
import {
  type JSONRPCMessage,
  ReadBuffer,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/server';
import { messageOf } from '../../core/errors.js';
import type { Scope } from '../../core/scope.js';

export interface Stdio extends Transport {
  /** Reads until the input ends or the signal aborts, and returns once every request has had its reply. */
  serve(): Promise<void>;
}

const skipped =
  'A line of standard input was skipped, because it is not valid JSON-RPC or is over 10 MiB. Send one message per line.';

/** The SDK's own transport closes with its input, and drops the replies that it still owes. */
export function stdio({ signal, emit }: Pick<Scope, 'signal' | 'emit'>): Stdio {
  const lines = new ReadBuffer();
  const owed = new Set<unknown>();
  let onSettled = (): void => {};

  function deliver(message: JSONRPCMessage): void {
    if ('method' in message) {
      if (message.method === 'notifications/cancelled') owed.delete(message.params?.requestId);
      // A subscription is answered only when the server closes.
      if ('id' in message && message.method !== 'subscriptions/listen') owed.add(message.id);
    }
    transport.onmessage?.(message);
  }

  function take(bytes?: Buffer): void {
    try {
      if (bytes) lines.append(bytes);
      for (let message = lines.readMessage(); message; message = lines.readMessage()) deliver(message);
    } catch {
      emit({ type: 'warning', message: skipped });
      take();
    }
  }

  const transport: Stdio = {
    start: async () => {},
    close: async () => transport.onclose?.(),
    async send(message) {
      process.stdout.write(serializeMessage(message));
      if ('method' in message) return;
      const wasOwed = owed.delete(message.id);
      if (wasOwed && owed.size === 0) onSettled();
    },
    async serve() {
      try {
        for await (const bytes of addAbortSignal(signal, process.stdin)) take(bytes);
        take(Buffer.from('\n')); // The last line may lack its own.
      } catch (error) {
        if (!signal.aborted)
          emit({ type: 'warning', message: `Standard input ended unexpectedly: ${messageOf(error)}` });
      }
      if (owed.size > 0)
        await new Promise<void>((resolve) => {
          onSettled = resolve;
        });
    },
  };
  return transport;
}
