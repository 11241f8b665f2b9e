import { byte } from '../parsing/json-text.js';
import type { Bytes } from './text-file.js';

/** The unread start of a stream, and the line that it is on. */
export class ByteWindow {
  bytes: Buffer = Buffer.alloc(0);
  line = 1;
  readonly #source: AsyncIterator<Buffer>;

  constructor(source: Bytes) {
    this.#source = source[Symbol.asyncIterator]();
  }

  /** Doubles the window, so that scanning it again each time stays linear. False when the stream has ended. */
  async grow(enough = Number.POSITIVE_INFINITY): Promise<boolean> {
    const chunks = [this.bytes];
    let added = 0;
    while (added <= Math.min(this.bytes.length, enough - this.bytes.length)) {
      const next = await this.#source.next();
      if (next.done) break;
      chunks.push(next.value);
      added += next.value.length;
    }
    if (added > 0) this.bytes = Buffer.concat(chunks);
    return added > 0;
  }

  drop(length: number): void {
    const dropped = this.bytes.subarray(0, length);
    for (let at = dropped.indexOf(byte.newline); at >= 0; at = dropped.indexOf(byte.newline, at + 1)) {
      this.line++;
    }
    this.bytes = this.bytes.subarray(length);
  }

  /** Drops bytes up to the first that is not `blank`, and returns that one. */
  async skip(blank: (next: number) => boolean): Promise<number | undefined> {
    do {
      const { bytes } = this;
      let at = 0;
      for (; at < bytes.length && blank(bytes[at] as number); at++)
        if (bytes[at] === byte.newline) this.line++;
      this.bytes = bytes.subarray(at);
    } while (this.bytes.length === 0 && (await this.grow()));
    return this.bytes[0];
  }

  /** Drops bytes up to the next place where `marker` stands, or all of them. */
  async skipTo(marker: string): Promise<void> {
    do {
      const at = this.bytes.indexOf(marker);
      if (at >= 0) return this.drop(at);
      this.drop(Math.max(0, this.bytes.length - marker.length));
    } while (await this.grow());
    this.drop(this.bytes.length);
  }

  /** The length of the current line, or undefined where it is longer than `limit`. */
  async lineLength(limit: number): Promise<number | undefined> {
    for (;;) {
      const length = this.bytes.indexOf(byte.newline);
      if (length >= 0) return length <= limit ? length : undefined;
      if (this.bytes.length > limit) return undefined;
      if (!(await this.grow())) return this.bytes.length;
    }
  }

  async close(): Promise<void> {
    await this.#source.return?.();
  }
}
