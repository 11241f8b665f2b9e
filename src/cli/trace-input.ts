import { InvalidArgumentError, Option } from 'commander';
import { UnrepeatError, UsageError } from '../core/errors.js';
import { type Personal, personalKinds } from '../platform/redaction/personal.js';
import type { ImportCounts } from '../traces/import.js';
import type { Invocation } from './command.js';

export interface TraceFlags {
  passIf?: string;
  outcomes?: string;
  redact?: Personal[];
}

/** For every command that takes paths of traces. */
export function traceOptions(): Option[] {
  return [
    new Option('--pass-if <rule>', 'judge by a score in the traces, such as "reward >= 0.8"'),
    new Option('--outcomes <file>', 'a CSV, TSV or JSON Lines file with the columns id and outcome'),
    redactOption(),
  ];
}

export const redactOption = (): Option =>
  new Option('--redact <kinds>', 'emails, phones or emails,phones (secrets always are)').argParser(kinds);

function kinds(text: string, earlier: Personal[] = []): Personal[] {
  const named = text
    .split(',')
    .map((word) =>
      personalKinds.find((kind) => kind.slice(0, -1) === word.trim().toLowerCase().replace(/s$/, '')),
    );
  if (named.includes(undefined))
    throw new InvalidArgumentError('It must be emails, phones or emails,phones.');
  return [...earlier, ...(named as Personal[])];
}

/** Reads the paths in the first argument into the store, and adds what it stored to `ids` if given. */
export async function importPaths(
  { args: [paths = []], options, scope, store }: Invocation<TraceFlags>,
  ids?: string[],
): Promise<ImportCounts> {
  const { passIf, outcomes, redact } = options;
  if (paths.length === 0 && (passIf ?? outcomes ?? redact) !== undefined) {
    throw new UsageError(
      '--pass-if, --outcomes and --redact apply to traces as they are read. Name their files too.',
    );
  }
  const [{ importCounting }, { readTraces }, { naturalPlanAnswers }] = await Promise.all([
    import('../traces/import.js'),
    import('../traces/read-traces.js'),
    import('../lab/benchmarks/natural-plan/recorded.js'),
  ]);
  const reading = { ...scope, passIf, outcomes, redact, formats: [naturalPlanAnswers] };
  return importCounting(await store(), readTraces(paths, reading), scope, ids);
}

export const readAny = ({ trajectories, subAgents }: ImportCounts): boolean => trajectories + subAgents > 0;

/** The error for paths that gave no trajectory at all. */
export function nothingRead(
  paths: string | readonly string[],
  { skipped: [first] }: ImportCounts,
): UnrepeatError {
  const cause = first
    ? `${first.file}:${first.line}: ${first.reason}`
    : 'No file there holds a message or a model call. docs/traces.md lists the formats.';
  return new UnrepeatError(`No trace could be read from ${[paths].flat().join(', ')}. ${cause}`);
}
