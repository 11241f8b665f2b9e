import { Option } from 'commander';
import { UsageError } from '../../core/errors.js';
import type { LessonCheck } from '../../core/lesson.js';

export interface CheckFlags {
  stopWhen?: string;
  checkTool?: string;
}

export const checkOptions = (): Option[] => [
  new Option(
    '--stop-when <expression>',
    'a check, written in CEL, that is true when the call must be stopped',
  ),
  new Option(
    '--check-tool <name>',
    "the tool whose calls are checked (default: check the agent's final reply)",
  ),
];

/** The present check as the flags change it. Undefined where they say nothing, and null where they remove it. */
export function checkFrom(flags: CheckFlags, present?: LessonCheck): LessonCheck | null | undefined {
  if (flags.stopWhen === undefined && flags.checkTool === undefined) return undefined;
  const { stopWhen = present?.stopWhen, checkTool = present?.tool } = flags;
  if (stopWhen === undefined) throw new UsageError('--check-tool needs a check. Add --stop-when EXPRESSION.');
  return stopWhen.trim() ? { tool: checkTool?.trim() || undefined, stopWhen } : null;
}
