import { resolve } from 'node:path';
import type { JsonObject } from '../core/json.js';
import { isTooLong, tooLong } from '../core/run-length.js';
import { type Scope, toScope } from '../core/scope.js';
import type { Trace } from '../core/trial.js';
import { checkKinds, type Personal, withoutPersonal } from '../platform/redaction/personal.js';
import { listFiles, type TraceFile } from './files.js';
import type { Format, ReadTrace, Skipped } from './format.js';
import { labelled, takesLabels } from './formats/agent-rx.js';
import { ChatColumns, type Columns, checkColumns } from './formats/chats/columns.js';
import { labelsIn } from './labels.js';
import { passIf } from './outcomes/pass-if.js';
import { sideFile } from './outcomes/side-file.js';
import { readFile } from './read-file.js';
import { RecordReader } from './record-reader.js';
import { otherFile } from './skipped.js';

export interface ReadOptions extends Partial<Pick<Scope, 'signal' | 'emit'>> {
  /** Tried before the built-in ones. */
  formats?: readonly Format[];
  /** For a table or a list of chats whose columns have unusual names. */
  columns?: Columns;
  /** A rule on each trace's scores, such as `reward >= 0.8`. It replaces the file's own verdict. */
  passIf?: string;
  /** A CSV, TSV or JSON Lines file of ids and outcomes. It prevails over the rule. */
  outcomes?: string;
  /** Taken out as the traces are read. Secrets need no asking: the store always takes them out. */
  redact?: readonly Personal[];
}

/**
 * The traces in files, folders, globs or standard input (`-`), one at a time, and a `Skipped` for each
 * record that gave none. A missing path or a bad rule or outcomes file throws before anything is read.
 */
export async function* readTraces(
  paths: string | readonly string[],
  options: ReadOptions = {},
): AsyncIterable<Trace | Skipped> {
  checkKinds(options.redact);
  checkColumns(options.columns);
  const scope = toScope(options);
  const rule = options.passIf === undefined ? undefined : passIf(options.passIf);
  const side = options.outcomes === undefined ? undefined : await sideFile(options.outcomes);
  const files = (await listFiles([paths].flat())).filter(
    ({ path }) => !side || resolve(path) !== resolve(options.outcomes ?? ''),
  );
  let labels: Map<string, JsonObject> | undefined;

  const reader = new RecordReader(options.formats, new ChatColumns(options.columns));
  for await (const item of readFiles(files, reader, scope)) {
    scope.signal.throwIfAborted();
    if ('reason' in item) {
      yield item;
      continue;
    }
    if (takesLabels(item)) labels ??= await labelsIn(files);
    const label = takesLabels(item) ? labels?.get(item.trajectory.task.id ?? '') : undefined;
    const { source, trajectory, reference, hidden } = labelled(item, label);
    const verdict = side?.verdictFor(item) ?? rule?.verdictFor(item) ?? item.verdict;
    if (isTooLong(item))
      scope.emit({
        type: 'warning',
        message: `A run in ${source.file ?? 'the traces'} is very long. ${tooLong}`,
      });
    yield withoutPersonal({ source, trajectory, verdict, reference, hidden }, options.redact ?? []);
  }
  for (const message of [rule?.warning(), side?.warning()])
    if (message) scope.emit({ type: 'warning', message });
}

async function* readFiles(
  files: readonly TraceFile[],
  reader: RecordReader,
  { emit, signal }: Scope,
): AsyncIterable<ReadTrace | Skipped> {
  const total = files.some(({ path }) => path === '-')
    ? undefined
    : files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const onBytes = (count: number): void => {
    signal.throwIfAborted();
    done += count;
    // Small inputs are read before a bar could be seen.
    if (Math.max(done, total ?? 0) > 5e6)
      emit({ type: 'progress', label: 'Reading', done, total, unit: 'bytes' });
  };
  // These come last, so that they hide no fault in a file of traces.
  const others: Skipped[] = [];
  for (const file of files) {
    const warn = (message: string): void => emit({ type: 'warning', message: `${file.path}: ${message}` });
    if (file.isLeftOut) others.push(otherFile(file.path, leftOut));
    else
      for await (const item of readFile(file, reader, { onBytes, warn })) {
        if ('reason' in item && item.isOtherFile) others.push(item);
        else yield item;
      }
    signal.throwIfAborted();
  }
  yield* reader.end();
  yield* others;
}

const leftOut =
  'Links and hidden files in a folder are not read. If this one holds traces, give its path directly.';
