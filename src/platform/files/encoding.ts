import { isAscii, isUtf8 } from 'node:buffer';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import { utf16fromString } from '@exodus/bytes/utf16.js';
import { UnrepeatError } from '../../core/errors.js';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

/** Windows marks the Unicode that it saves, and what it saves without a mark is Windows-1252. */
const encodingOf = (bytes: Uint8Array): Encoding =>
  getBOMEncoding(bytes) ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252');

/**
 * Any bytes decode as Windows-1252, so only the result shows that they were something else:
 * it has a character that is unassigned there, a piece of damaged UTF-8, or a word with no plain letter.
 */
const garbled = /[\x80-\x9f]|[ÂÃ][\xa1-\xbf]|â€|\p{L}(?<=[^\p{ASCII}\xa0]{4})/u;

/** A lone zero may be a slip in one cell, but binary data and unmarked UTF-16 are full of them. */
const binary = /\0[^\0]?\0/;

const notText = (): UnrepeatError =>
  new UnrepeatError(
    'It is not text in UTF-8, in Windows-1252, or in UTF-16 with a byte order mark. Save it as UTF-8.',
  );

/** Without its byte order mark. Throws, with a sentence that does not name the file, sooner than garble it. */
export function decodedText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  const text = decoder(encoding)(bytes);
  if (text.includes('\0') && binary.test(text)) throw notText();
  if (encoding === 'windows-1252' && garbled.test(text)) throw notText();
  return text;
}

/** For a stream in a known encoding. A character that the last chunk leaves unfinished is dropped. */
export function chunkDecoder(encoding: Encoding): (chunk: Uint8Array) => string {
  return decoder(encoding, { stream: true });
}

function decoder(encoding: Encoding, options?: { stream: true }): (bytes: Uint8Array) => string {
  const strict = new TextDecoder(encoding, { fatal: true });
  return (bytes) => {
    try {
      return strict.decode(bytes, options);
    } catch (cause) {
      throw new UnrepeatError(`It is not valid ${encoding.toUpperCase()}. Save it again as UTF-8.`, {
        cause,
      });
    }
  };
}

export interface EditableText {
  /** With its byte order mark, if it has one. */
  text: string;
  encoding: Encoding;
  /** Gives the same bytes for the same text. Throws where the encoding has no place for a character. */
  encode(text: string): Buffer;
}

/** For a file that is changed in place. Plain ASCII, which fits two encodings, is taken as `asciiAs`. */
export function editableText(bytes: Uint8Array, asciiAs: 'utf-8' | 'windows-1252' = 'utf-8'): EditableText {
  const encoding = isAscii(bytes) ? asciiAs : encodingOf(bytes);
  const mark = getBOMEncoding(bytes) ? '\ufeff' : '';
  return { text: mark + decodedText(bytes), encoding, encode: (text) => encoded(text, encoding) };
}

const encoders: Record<Encoding, (text: string) => Uint8Array> = {
  'utf-8': (text) => Buffer.from(text),
  'utf-16le': (text) => utf16fromString(text, 'uint8-le'),
  'utf-16be': (text) => utf16fromString(text, 'uint8-be'),
  'windows-1252': (text) => createSinglebyteEncoder('windows-1252')(text),
};

function encoded(text: string, encoding: Encoding): Buffer {
  try {
    const bytes = Buffer.from(encoders[encoding](text));
    // What could not be read again is not written.
    if (decodedText(bytes) === text.replace(/^\ufeff/, '')) return bytes;
  } catch {
    // The error below names the cause.
  }
  throw new UnrepeatError(
    `It is saved as ${encoding.toUpperCase()}, which cannot hold the new text. Save it as UTF-8, and try again.`,
  );
}
