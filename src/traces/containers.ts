import { UnrepeatError } from '../core/errors.js';
import { isObject, type Json } from '../core/json.js';
import { decodedText } from '../platform/files/encoding.js';
import { tableRows } from '../platform/files/table.js';
import {
  asUtf8,
  type Bytes,
  causeOf,
  decompressed,
  isZip,
  maxTextSize,
  mebibyte,
  peek,
  wholeOf,
} from '../platform/files/text-file.js';
import { type ZipEntry, zipEntries } from '../platform/files/zip.js';
import {
  type BadRecord,
  type JsonRecord,
  jsonRecords,
  maxRecordSize,
} from '../platform/parsing/json-records.js';
import { parseJson } from '../platform/parsing/json-text.js';
import { eventRecords } from '../platform/parsing/server-sent-events.js';
import { decodeOtlp } from './spans/protobuf.js';

export type Records = AsyncIterable<JsonRecord | BadRecord>;

const maxArchiveSize = 1024 * mebibyte;

/** The records in a file, by its first bytes: JSON, OTLP protobuf, an Inspect archive or a table, gzipped or not. */
export async function* recordsIn(source: Bytes): Records {
  const [head, bytes] = await peek(decompressed(source), 256);
  if (isZip(head)) return yield* archived(await wholeOf(bytes, maxArchiveSize));
  if (isProtobuf(head) || isFramed(head)) return yield* requests(bytes, isFramed(head));
  const [start, text] = await peek(asUtf8(bytes), 4096);
  const opening = start.toString('latin1', 0, 4096);
  if (opening.includes('\0')) {
    await text[Symbol.asyncIterator]().return?.();
    throw new UnrepeatError(
      'This is a binary file of a kind that unrepeat does not read, or UTF-16 with no byte order mark. Export the traces as JSON in UTF-8.',
    );
  }
  if (isTable(opening)) return yield* tabled(text);
  yield* isEventStream(opening) ? eventRecords(text) : jsonRecords(text);
}

async function* tabled(text: Bytes): Records {
  const bad: BadRecord[] = [];
  const rows = await tableRows(decodedText(await wholeOf(text, maxTextSize)), 'The table', {
    columns: [tableColumns],
    onBadRow: (line, problem) => {
      bad.push({ line, problem });
    },
  });
  for (const { line, values } of rows) {
    yield {
      line,
      size: 0,
      array: 0,
      value: Object.fromEntries(Object.entries(values).filter(([, cell]) => cell !== '')),
    };
  }
  yield* bad;
}

/** A header that names one of these makes the text a table. The last is in Langfuse's scores. */
const tableColumns = 'input inputs messages prompt conversation conversations request role data_type'.split(
  ' ',
);
const tableHeader = new RegExp(`(?:^|[,;\\t])"? ?(?:${tableColumns.join('|')}) ?"?(?:[,;\\t]|\\r?$)`, 'im');

const isTable = (opening: string): boolean => tableHeader.test(opening.split(/[{[]/, 1)[0] ?? '');

/** No line of JSON opens so. */
const isEventStream = (opening: string): boolean => /^(?:data|event|):/m.test(opening);

/** A request opens with the byte of a line break, but text holds no control characters after it. */
function isProtobuf(head: Buffer): boolean {
  return head[0] === 0x0a && head[1] !== 0 && head.subarray(1, 256).some((next) => next < 9 || next === 0x12);
}

/** The Collector's file exporter puts each request's length before it. */
const isFramed = (head: Buffer): boolean => head[0] === 0 && isProtobuf(head.subarray(4));

async function* requests(bytes: Bytes, framed: boolean): Records {
  const whole = await wholeOf(bytes, maxRecordSize);
  for (let at = 0, line = 1; at < whole.length; line++) {
    const size = framed && at + 4 <= whole.length ? whole.readUInt32BE(at) : whole.length;
    const start = framed ? at + 4 : 0;
    at = start + size;
    yield await decodeOtlp(whole.subarray(start, at)).then(
      (value) => ({ line, size, array: 0, value }),
      (error: unknown) => ({ line, problem: causeOf(error) }),
    );
  }
}

/** Inspect's `.eval`. Each sample becomes a log of its own, so only one is unpacked at a time. */
async function* archived(archive: Buffer): Records {
  const entries = zipEntries(archive);
  const jsonIn = async (entry: ZipEntry): Promise<Json> => {
    const value = parseJson(decodedText(await entry.read(maxRecordSize)));
    if (value === undefined) throw new UnrepeatError('It is not valid JSON.');
    return value;
  };
  // An evaluation that is still running has only its journal.
  const header = entries.get('header.json') ?? entries.get('_journal/start.json');
  const log = header && (await jsonIn(header));
  if (!isObject(log))
    throw new UnrepeatError('This archive is not an Inspect log. Unpack it, and name the folder.');
  const samples = [...entries].filter(([name]) => /^samples\/.+\.json$/.test(name));
  if (samples.length === 0) yield { line: 1, size: 0, array: 0, value: { eval: log.eval, samples: [] } };
  for (const [name, entry] of samples) {
    yield await jsonIn(entry).then(
      (sample) => ({ line: 1, size: 0, array: 0, value: { eval: log.eval, samples: [sample] } }),
      (error: unknown) => ({ line: 1, problem: `${name}: ${causeOf(error)}` }),
    );
  }
}
