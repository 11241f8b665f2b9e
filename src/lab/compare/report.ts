import { existsSync } from 'node:fs';
import { basename, isAbsolute, sep } from 'node:path';
import type { Spending } from '../../platform/jobs/in-job.js';
import { redact } from '../../platform/redaction/redact.js';
import type { Entry } from './entry.js';
import type { identityOf } from './settings.js';
import type { Summary } from './summary.js';

export interface CompareReport extends Summary, Spending {
  /** Of unrepeat. */
  version: string;
  settings: ReturnType<typeof identityOf>;
  /** The full name of each role's model. */
  models: Record<string, string>;
  /** Why the job ended early. */
  stopped?: string;
  results: Entry[];
}

/** Where a report repeats a setting or an error. Ids and lessons are the user's own text, and stay as they are. */
const quoting = /^(?:tasks|principles|documents|actor|evaluator|reflector|\w+Model|stopped|error|reason)$/;

/** A result gets published, so it names no folder of this machine and holds no secret. */
export function shareable<Report extends object>(report: Report): Report {
  return JSON.parse(
    JSON.stringify(report, (key, value: unknown) =>
      typeof value === 'string' && quoting.test(key) ? withoutPlaces(withoutSecrets(value)) : value,
    ),
  );
}

function withoutSecrets(text: string): string {
  return redact(text)
    .replace(/(https?:\/\/)(?:[^\s/@]+@)?([^\s?#]+)\S*/gi, '$1$2')
    .replace(
      /((?:key|token|secret|password)=|-(?:key|token|secret|password) )(?:"[^"]*"|'[^']*'|\S+)/gi,
      '$1[redacted]',
    );
}

const urlOrPath = /https?:\/\/\S+|(?:file:\/\/|\b[A-Z]:|(?<![\w./\\~-]))(?:[/\\][^\s/\\'"`]+){2,}/g;

function withoutPlaces(text: string): string {
  const relative = text.replaceAll(process.cwd() + sep, '');
  if (isAbsolute(relative) && existsSync(relative)) return basename(relative);
  return relative
    .replace(/(["'])\/[^"'\n]*\/([^"'\n/]+)\1/g, '$1$2$1')
    .replace(urlOrPath, (match) => (match.startsWith('http') ? match : basename(match)));
}
