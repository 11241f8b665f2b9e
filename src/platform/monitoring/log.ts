import { redacted } from '../redaction/redact.js';

export const logFormats = ['text', 'json'] as const;

type Fields = Record<string, string | number | undefined>;

/** For a process that runs until it is stopped. Callers pass ids and numbers, and none of users' text. */
export type Log = (level: 'info' | 'warning' | 'error', message: string, fields?: Fields) => void;

/** One line for each entry, with secrets taken out. */
export function logTo(write: (line: string) => unknown, format: (typeof logFormats)[number]): Log {
  return (level, message, fields) => {
    const entry = redacted({ time: new Date().toISOString(), level, message, ...fields });
    write(`${format === 'json' ? JSON.stringify(entry) : textOf(entry)}\n`);
  };
}

function textOf({ time, level, message, ...fields }: Fields): string {
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${/\s/.test(`${value}`) ? JSON.stringify(value) : value}`,
  );
  return [time, level, message, ...pairs].join(' ').replace(/\p{Cc}+/gu, ' ');
}
