import type { ImportCounts } from '../../traces/import.js';
import { recordsSkipped } from '../../traces/skipped.js';
import type { Definition, StoreFlags } from '../command.js';
import { learnStep } from '../next/steps.js';
import { importPaths, nothingRead, readAny, type TraceFlags, traceOptions } from '../trace-input.js';
import { counted } from '../views/text.js';

export const importCommand: Definition<TraceFlags & StoreFlags> = {
  usage: 'import <paths...>',
  summary: 'Store the runs in trace files, without analysing them',
  details: 'Each path is a file, a folder, a glob, or - for standard input. The format is detected.',
  examples: [
    'import ./traces',
    'import langfuse.json --pass-if "correctness >= 0.8"',
    'import chats.jsonl.gz --outcomes outcomes.csv --redact emails,phones',
  ],
  options: traceOptions,

  async action(invocation) {
    const summary = await importPaths(invocation);
    if (readAny(summary)) return { json: summary, text: importView(summary), next: () => learnStep };
    const error = nothingRead(invocation.args[0] ?? [], summary).message;
    invocation.scope.emit({ type: 'warning', message: error });
    return {
      json: { ...summary, error },
      text: summary.skipped.length > 1 ? skippedView(summary) : '',
      status: 1,
    };
  },
};

const mostNamed = 10;

function importView(summary: ImportCounts): string {
  const {
    trajectories,
    userMessages,
    assistantTurns,
    toolCalls,
    passed,
    failed,
    unknown,
    added,
    updated,
    subAgents,
  } = summary;
  const size = [
    counted(userMessages, 'user message'),
    counted(assistantTurns, 'assistant turn'),
    counted(toolCalls, 'tool call'),
  ];
  return [
    `Read ${counted(trajectories, 'run')}${subAgents > 0 ? ` and ${counted(subAgents, 'sub-agent')}` : ''}: ${size.join(', ')}.`,
    `${passed} passed, ${failed} failed, ${unknown} with no verdict.${unknown === trajectories ? ' If you know the outcomes, import again with --pass-if RULE or --outcomes FILE.' : ''}`,
    `${added} added, ${updated} updated, ${trajectories - added - updated} already in the store.`,
    ...(summary.skipped.length > 0 ? ['', skippedView(summary)] : []),
  ].join('\n');
}

function skippedView({ skipped }: ImportCounts): string {
  const records = skipped.filter(({ isOtherFile }) => !isOtherFile);
  const others = skipped.filter(({ isOtherFile }) => isOtherFile);
  return [
    ...listed(
      `Skipped ${counted(recordsSkipped(records), 'record')}:`,
      records.map(({ file, line, reason }) => `${file}:${line}: ${reason}`),
    ),
    ...listed(
      `Did not read ${counted(others.length, 'other file')}:`,
      others.map(({ file, reason }) => `${file}: ${reason}`),
    ),
  ].join('\n');
}

function listed(heading: string, rows: readonly string[]): string[] {
  const rest = rows.length > mostNamed ? ['Add --json to see them all.'] : [];
  return rows.length > 0 ? [heading, ...[...rows.slice(0, mostNamed), ...rest].map((row) => `  ${row}`)] : [];
}
