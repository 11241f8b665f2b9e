import type { IncomingMessage, ServerResponse } from 'node:http';
import { UnrepeatError } from '../core/errors.js';

/** An answer of our own that is no success. */
export class Refusal extends UnrepeatError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** In a form that OpenAI's and Anthropic's clients both read. */
export const errorBody = (message: string, code?: string): object => ({
  type: 'error',
  error: { type: 'unrepeat_error', message, code },
});

export function refuse(response: ServerResponse, { status, message }: Refusal): void {
  if (response.headersSent) response.destroy();
  else
    response
      .writeHead(status, { 'content-type': 'application/json' })
      .end(JSON.stringify(errorBody(message)));
}

export const tooLarge = (limit: number): Refusal =>
  new Refusal(413, `The body is over ${limit / 2 ** 20} MiB. Send less at a time, or raise --max-body.`);

/** Refuses as soon as the body is known to be too long. The rest is read and dropped, so that the client hears why. */
export function bodyOf(request: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const pieces: Buffer[] = [];
    let size = 0;
    const isOver = (): boolean => Math.max(size, Number(request.headers['content-length'] ?? 0)) > limit;
    if (isOver()) reject(tooLarge(limit));
    request.on('data', (piece: Buffer) => {
      size += piece.length;
      if (size > 4 * limit) request.destroy();
      else if (isOver()) reject(tooLarge(limit));
      else pieces.push(piece);
    });
    request.on('end', () => resolve(Buffer.concat(pieces)));
    request.on('error', () =>
      reject(new Refusal(400, 'The client closed the connection before it had sent the whole request.')),
    );
  });
}
