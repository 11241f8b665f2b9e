import { Option } from 'commander';
import { type Log, logFormats, logTo } from '../platform/monitoring/log.js';
import type { Display } from './display.js';

export interface LogFlags {
  logFormat?: (typeof logFormats)[number];
}

export const logOption = (): Option =>
  new Option('--log-format <format>', 'the format of the log on standard error (default: text)').choices(
    logFormats,
  );

export function logOf({ logFormat = 'text' }: LogFlags): Log {
  return logTo((line) => process.stderr.write(line), logFormat);
}

/** Notices and warnings as entries of a log, which has no use for progress. */
export function logDisplay(log: Log): Display {
  return {
    emit(event) {
      if (event.type === 'notice' || event.type === 'warning')
        log(event.type === 'notice' ? 'info' : 'warning', event.message);
    },
    close() {},
  };
}
