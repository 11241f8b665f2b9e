import { inflateRawSync } from 'node:zlib';
import { UnrepeatError } from '../../core/errors.js';
import { expansion, mebibyte } from './text-file.js';

export interface ZipEntry {
  /** Throws as soon as the content passes `limit` bytes, whatever size the archive claims. */
  read(limit: number): Promise<Buffer>;
}

const damaged = (): UnrepeatError =>
  new UnrepeatError('The archive is damaged or still being written. Copy it again.');

/** The files of a ZIP archive by name: stored, deflated or, as no ZIP library for Node 20 allows, in Zstandard. */
export function zipEntries(archive: Buffer): Map<string, ZipEntry> {
  const entries = new Map<string, ZipEntry>();
  let allowance = Math.max(expansion.free, expansion.ratio * archive.length);
  const entry = (method: number, packed: Buffer): ZipEntry => ({
    async read(limit) {
      const content = await unpacked(method, packed, Math.min(limit, allowance)).catch((error: unknown) => {
        if (!(error instanceof RangeError)) throw error instanceof UnrepeatError ? error : damaged();
        allowance = Math.max(1, allowance - limit);
        throw new UnrepeatError(
          `It expands past the limit of ${limit / mebibyte} MiB, or ${expansion.ratio} times the archive. If you trust it, unpack it first.`,
        );
      });
      allowance = Math.max(1, allowance - content.length);
      return content;
    },
  });
  try {
    for (let at = directoryStart(archive); archive.readUInt32LE(at) === 0x02014b50; ) {
      const [name = 0, extra = 0, comment = 0] = [28, 30, 32].map((offset) =>
        archive.readUInt16LE(at + offset),
      );
      const header = archive.readUInt32LE(at + 42);
      const start = header + 30 + archive.readUInt16LE(header + 26) + archive.readUInt16LE(header + 28);
      const packed = archive.subarray(start, start + archive.readUInt32LE(at + 20));
      entries.set(
        archive.toString('utf8', at + 46, at + 46 + name),
        entry(archive.readUInt16LE(at + 10), packed),
      );
      at += 46 + name + extra + comment;
    }
  } catch {
    throw damaged();
  }
  return entries;
}

function directoryStart(archive: Buffer): number {
  const end = archive.lastIndexOf('PK\x05\x06', undefined, 'latin1');
  if (end < 0) throw damaged();
  return archive.readUInt32LE(end + 16);
}

/** Throws a `RangeError` past the limit, as zlib does. */
async function unpacked(method: number, packed: Buffer, limit: number): Promise<Buffer> {
  if (method === 0) return packed;
  if (method === 8) return inflateRawSync(packed, { maxOutputLength: limit });
  if (method !== 93)
    throw new UnrepeatError(
      `It is compressed by method ${method}. Only deflate and Zstandard can be read. Unpack it first.`,
    );
  const { Decompress } = await import('fzstd');
  const chunks: Uint8Array[] = [];
  let size = 0;
  new Decompress((chunk) => {
    size += chunk.length;
    if (size > limit) throw new RangeError('Past the limit.');
    chunks.push(chunk);
  }).push(packed, true);
  return Buffer.concat(chunks);
}
