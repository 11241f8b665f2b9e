import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import { canonical, fingerprint } from '../core/json.js';
import { mapStrings } from '../core/map-strings.js';
import { benchmarks } from '../lab/benchmarks/index.js';
import type { OperationRequest } from '../platform/jobs/operation.js';
import { redact } from '../platform/redaction/redact.js';

/** What a worker is told of an operation. It goes through the store, and never through Temporal. */
export interface JobSpec extends OperationRequest {
  /** Of unrepeat. */
  version: string;
  settings: Record<string, unknown>;
  /** A fingerprint. */
  material: string;
}

/** Only the command uses these, and some are secrets. */
const localSettings = new Set(
  'store config json apiKey cluster temporal taskQueue workerTimeout signal emit path fresh verbose'.split(
    ' ',
  ),
);
const pathSettings = new Set(['tasks', 'actor', 'data', 'principles', 'documents', 'regressions']);

export const ownVersion = (): string => createRequire(import.meta.url)('#package/package.json').version;

/** Throws for a setting that would not arrive as it is. */
export function specOf({ operation, settings, material, concurrency }: OperationRequest): JobSpec {
  const sent = Object.entries(settings)
    .filter(([name]) => !localSettings.has(name))
    .map(([name, value]): [string, unknown] => [
      name,
      pathSettings.has(name) ? mapStrings(value, absolutePath, name) : value,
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
function absolutePath(name: string, setting: string): string {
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
      `${flag} holds what looks like a secret, and secrets are never sent to workers. Put it in their environment.`,
    );
  }
}

function holdsCode(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'function';
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return !isPlain || Object.values(value).some(holdsCode);
}
