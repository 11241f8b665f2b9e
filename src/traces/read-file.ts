import { type Bytes, causeOf, fileBytes } from '../platform/files/text-file.js';
import { recordsIn } from './containers.js';
import type { TraceFile } from './files.js';
import type { ReadTrace, Skipped } from './format.js';
import { type RecordReader, unknownFormat } from './record-reader.js';

/** A file is given up after this many records in a row that no format knows. */
const patience = { atFirst: 1000, later: 100_000 };

const givenUp = `The rest of the file was not read, after ${patience.later} bad records in a row. Remove them.`;

/** In a folder, other files are read too, but pass without a word if they hold no trace. */
const traceName = /\.(?:json|jsonl|ndjson|traj|eval|pb|binpb)(?:\.gz)?$/i;

/** Never throws for what is in the file. One with no trace in it is skipped once, not line by line. */
export async function* readFile(
  { path: file, named }: TraceFile,
  reader: RecordReader,
  onBytes: (count: number) => void,
): AsyncIterable<ReadTrace | Skipped> {
  const before = reader.recognised;
  const early: Skipped[] = [];
  let line = 1;
  let unknown = 0;
  try {
    for await (const record of recordsIn(counted(file === '-' ? process.stdin : fileBytes(file), onBytes))) {
      line = record.line;
      const { recognised } = reader;
      for (const item of reader.read(file, record)) {
        if (reader.recognised === before) early.push(item as Skipped);
        else yield* [...early.splice(0), item];
      }
      unknown = reader.recognised > recognised ? 0 : unknown + 1;
      if (unknown < (reader.recognised > before ? patience.later : patience.atFirst)) continue;
      if (reader.recognised > before) early.push({ file, line, reason: givenUp });
      break;
    }
  } catch (error) {
    early.push({ file, line, reason: causeOf(error) });
  }
  if (reader.recognised > before) yield* early;
  else if (named || traceName.test(file)) yield verdictOn(file, early);
  yield* reader.endList();
}

function verdictOn(file: string, problems: readonly Skipped[]): Skipped {
  const [first] = problems;
  if (!first) return { file, line: 1, reason: 'The file holds no records.' };
  return problems.every(({ reason }) => reason.includes('valid JSON'))
    ? { ...first, reason: `This is not valid JSON. ${unknownFormat}` }
    : first;
}

async function* counted(bytes: Bytes, onBytes: (count: number) => void): Bytes {
  for await (const chunk of bytes) {
    onBytes(chunk.length);
    yield chunk;
  }
}
