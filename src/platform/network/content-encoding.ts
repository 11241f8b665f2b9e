import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate, inflateRaw } from 'node:zlib';
import { UnrepeatError } from '../../core/errors.js';

type Decoder = (bytes: Buffer, bound: { maxOutputLength: number }) => Promise<Buffer>;

const decoders = new Map<string, Decoder>([
  ['identity', async (bytes) => bytes],
  ['gzip', promisify(gunzip)],
  ['x-gzip', promisify(gunzip)],
  ['br', promisify(brotliDecompress)],
  // Some clients leave out zlib's header, whose first byte names the method 8.
  ['deflate', (bytes, bound) => promisify((bytes[0] ?? 0) % 16 === 8 ? inflate : inflateRaw)(bytes, bound)],
  ['zstd', (bytes, { maxOutputLength }) => unzstd(bytes, maxOutputLength)],
]);

/** A body without its `Content-Encoding`. Throws a `RangeError` past the limit in bytes, and an `UnrepeatError` if it is unreadable. */
export async function decodedBody(body: Buffer, encodings: string, limit: number): Promise<Buffer> {
  let bytes = body;
  for (const name of encodings
    .toLowerCase()
    .match(/[^\s,]+/g)
    ?.reverse() ?? []) {
    const decode = decoders.get(name);
    if (!decode) throw new UnrepeatError('Its Content-Encoding is none of gzip, deflate, br and zstd');
    bytes = await decode(bytes, { maxOutputLength: limit }).catch((error) => {
      throw error instanceof RangeError ? error : new UnrepeatError(`Its body is not valid ${name}`);
    });
  }
  return bytes;
}

/** The decoder moves its whole window for each block, so a crafted body could hold the thread at any size. */
const mostMs = 10_000;

async function unzstd(packed: Buffer, limit: number): Promise<Buffer> {
  const { Decompress } = await import('fzstd');
  const until = Date.now() + mostMs;
  const chunks: Uint8Array[] = [];
  let size = 0;
  new Decompress((chunk) => {
    size += chunk.length;
    if (size > limit || Date.now() > until) throw new RangeError('Past the limit.');
    chunks.push(chunk);
  }).push(packed, true);
  return Buffer.concat(chunks);
}
