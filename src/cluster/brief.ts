import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import { canonical, fingerprint } from '../core/json.js';
import { mapStrings } from '../core/map-strings.js';
import { benchmarks } from '../lab/benchmarks/index.js';
import type { Order } from '../platform/jobs/operation.js';
import { redact } from '../platform/redaction/redact.js';

/** What a worker is told of an operation. It goes through the store, and never through Temporal. */
export interface Brief extends Order {
  /** Of unrepeat. */
  version: string;
  settings: Record<string, unknown>;
  /** A fingerprint. */
  material: string;
}

/** These are the command's own business, and some are secrets. */
const staying = new Set(
  'store config json apiKey cluster temporal taskQueue workerTimeout signal emit path fresh verbose'.split(
    ' ',
  ),
);
const naming = new Set(['tasks', 'actor', 'data', 'principles', 'documents', 'regressions']);

export const ownVersion = (): string => createRequire(import.meta.url)('#package/package.json').version;

/** Throws for a setting that would not arrive as it is. */
export function briefOf({ operation, settings, material, concurrency }: Order): Brief {
  const sent = Object.entries(settings)
    .filter(([name]) => !staying.has(name))
    .map(([name, value]): [string, unknown] => [
      name,
      naming.has(name) ? mapStrings(value, placed, name) : value,
    ]);
  for (const [name, value] of sent) expectPortable(name, value);
  return {
    operation,
    version: ownVersion(),
    settings: Object.fromEntries(sent),
    material: fingerprint(material),
    concurrency,
  };
}

/** A worker has a working directory of its own. A folder that is named as a benchmark is not meant. */
function placed(name: string, setting: string): string {
  return existsSync(name) && !(setting === 'tasks' && benchmarks.has(name)) ? resolve(name) : name;
}

function expectPortable(name: string, value: unknown): void {
  const flag = `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
  if (holdsCode(value)) {
    throw new UsageError(
      `This ${flag} exists only in this process, so workers cannot use it. Give a name or a module, or leave out --temporal.`,
    );
  }
  if (canonical(mapStrings(value, redact)) !== canonical(value)) {
    throw new UsageError(
      `${flag} holds what looks like a secret, and none is sent to workers. Put it in their environment.`,
    );
  }
}

function holdsCode(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'function';
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return !isPlain || Object.values(value).some(holdsCode);
}
