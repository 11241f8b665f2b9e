import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { isObject } from '../../core/json.js';
import { chunkDecoder } from '../files/encoding.js';
import { type Bytes, mebibyte } from '../files/text-file.js';
import { type BadRecord, type JsonRecord, maxRecordSize } from './json-records.js';
import { parseJson } from './json-text.js';

type Read = JsonRecord | BadRecord;

const problems = {
  broken: 'This is not valid JSON. Correct or remove the record.',
  empty: 'This event has a name and no data. Record the stream again.',
  tooLarge: `The event is over the limit of ${maxRecordSize / mebibyte} MiB, so the rest was not read. Put a blank line after each event.`,
};

const heartbeat = /^(?:ping|keep-?alive|heartbeat|done)$/i;

/** The JSON objects that server-sent events carry, and a `BadRecord` for whatever else stands among them. */
export class EventReader {
  /** Whether `[DONE]` has come since the last object. */
  isDone = false;
  #read: Read[] = [];
  #line = 1;
  /** The lines of the current event's data. */
  #dataLines: number[] = [];
  #isNamed = false;
  #unfinishedLine = '';
  #isOver = false;
  readonly #parser = createParser({
    maxBufferSize: maxRecordSize,
    onEvent: (event) => this.#takeEvent(event),
    onError: ({ type, line = '' }) => {
      if (type === 'unknown-field') this.#take(line, this.#line);
      if (type !== 'max-buffer-size-exceeded') return;
      this.#read.push({ line: this.#line, problem: problems.tooLarge });
      this.#isOver = true;
    },
  });

  /** The parser gets a line at a time, since it does not say where an event stood. */
  feed(text: string): Read[] {
    for (const piece of text.split(/(?<=\n)/)) {
      if (this.#isOver) break;
      // Files that were joined may each bring a byte order mark.
      const part = this.#unfinishedLine === '' ? piece.replace(/^\uFEFF/, '') : piece;
      this.#unfinishedLine = (this.#unfinishedLine + part.slice(0, 40)).slice(0, 40);
      if (part.endsWith('\n')) this.#noteLine(this.#unfinishedLine);
      this.#parser.feed(part);
      if (!part.endsWith('\n')) continue;
      this.#unfinishedLine = '';
      this.#line++;
    }
    return this.#read.splice(0);
  }

  /** The last event counts even with no blank line after it. */
  end(): Read[] {
    return this.feed('\n\n');
  }

  /** The parser passes over an event that has lost its data. */
  #noteLine(start: string): void {
    if (start.startsWith('data:')) this.#dataLines.push(this.#line);
    if (start.startsWith('event:')) this.#isNamed = !heartbeat.test(start.slice('event:'.length).trim());
    if (!/^\r?\n$/.test(start)) return;
    if (this.#isNamed && this.#dataLines.length === 0)
      this.#read.push({ line: this.#line - 1, problem: problems.empty });
    this.#isNamed = false;
  }

  #takeEvent({ event = '', data }: EventSourceMessage): void {
    const lines = this.#dataLines.splice(0);
    const value = parseJson(data);
    if (isObject(value)) this.#add({ line: lines[0] ?? this.#line, value, size: data.length, array: 0 });
    else {
      // Logs often leave out the blank lines, which joins their events into one.
      for (const [at, part] of data.split('\n').entries())
        this.#take(part, lines[at] ?? this.#line, heartbeat.test(event) && lines.length === 1);
    }
  }

  #take(text: string, line: number, isHeartbeat = false): void {
    const value = parseJson(text);
    if (isObject(value)) this.#add({ line, value, size: text.length, array: 0 });
    else if (text.trim() === '[DONE]') this.isDone = true;
    else if (text.trim() !== '' && !isHeartbeat) this.#read.push({ line, problem: problems.broken });
  }

  #add(record: JsonRecord): void {
    this.isDone = false;
    this.#read.push(record);
  }
}

/** The same for UTF-8 text of any size. */
export async function* eventRecords(bytes: Bytes): AsyncIterable<Read> {
  const reader = new EventReader();
  const decode = chunkDecoder('utf-8');
  let held: Read[] = [];
  for await (const chunk of bytes) {
    const read = [...held, ...reader.feed(decode(chunk))];
    held = read.splice(-1);
    yield* read;
  }
  const rest = [...held, ...reader.end()];
  const last = rest.pop();
  yield* rest;
  if (last) yield 'value' in last && !reader.isDone ? { ...last, isOpenEnded: true } : last;
}
