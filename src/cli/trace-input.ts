import { InvalidArgumentError, Option } from 'commander';
import { UnrepeatError, UsageError } from '../core/errors.js';
import { type Personal, personalKinds } from '../platform/redaction/personal.js';
import type { Columns } from '../traces/formats/chats/columns.js';
import type { ImportCounts } from '../traces/import.js';
import type { Invocation } from './command.js';
import { ofThisProject, type ProjectFlags, projectOption } from './project-input.js';

export interface TraceFlags extends ProjectFlags {
  columns?: Columns;
  passIf?: string;
  outcomes?: string;
  redact?: Personal[];
}

/** For every command that takes paths of traces. */
export function traceOptions(): Option[] {
  return [
    new Option(
      '--pass-if <rule>',
      'decide pass or fail by a rule on the traces\' scores, such as "reward >= 0.8"',
    ),
    new Option(
      '--outcomes <file>',
      'take pass or fail from a CSV, TSV or JSON Lines file with the columns id and outcome',
    ),
    new Option(
      '--columns <map>',
      'say which columns of a table hold the chat, such as role=who,text=said,conversation=ref',
    ).argParser(columnMap),
    redactOption(),
    projectOption(),
  ];
}

function columnMap(text: string, earlier: Columns = {}): Columns {
  const pairs = text.split(/,(?=\s*\w+\s*=)/).map((pair) => {
    const [, purpose, name] = /^\s*(\w+)\s*=(.+)$/.exec(pair) ?? [];
    if (!purpose || !name)
      throw new InvalidArgumentError(
        'Write it as role=NAME,text=NAME,conversation=NAME or as user=NAME,assistant=NAME.',
      );
    return [purpose.toLowerCase(), name.trim()];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

export const redactOption = (): Option =>
  new Option(
    '--redact <kinds>',
    'also remove emails, phones or emails,phones from stored text; secrets are always removed',
  ).argParser(kinds);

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
  const { passIf, outcomes, columns, redact } = options;
  if (paths.length === 0 && (passIf ?? outcomes ?? columns ?? redact) !== undefined) {
    throw new UsageError(
      '--pass-if, --outcomes, --columns and --redact apply to traces as they are read. Name their files too.',
    );
  }
  const [{ importCounting }, { readTraces }, { naturalPlanAnswers }] = await Promise.all([
    import('../traces/import.js'),
    import('../traces/read-traces.js'),
    import('../lab/benchmarks/natural-plan/recorded.js'),
  ]);
  const reading = { ...scope, passIf, outcomes, columns, redact, formats: [naturalPlanAnswers] };
  const traces = ofThisProject(readTraces(paths, reading), { options, store });
  return importCounting(await store(), traces, scope, ids);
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
  return new UnrepeatError(`No run could be read from "${[paths].flat().join('", "')}".\n${cause}`);
}
