import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Agent } from '../../core/agent.js';
import { messageOf, UnrepeatError, UsageError } from '../../core/errors.js';
import { fingerprint } from '../../core/json.js';
import type { Environment } from '../../core/scene.js';
import type { Benchmark } from '../benchmarks/benchmark.js';
import type { Check } from '../evaluators/check.js';

/** What a user's module may export, by name or as the fields of its default export. */
export interface UserModule {
  /** Also the default export, when that is a function. */
  agent?: Agent;
  /** Rows as in a task file, or a function that gives them. */
  tasks?: readonly unknown[] | (() => readonly unknown[] | Promise<readonly unknown[]>);
  evaluator?: Check;
  environment?: Environment;
  /** True when an attempt does things that must not be done twice. */
  sideEffects?: boolean;
  benchmark?: Benchmark;
}

export function isModule(path: string): boolean {
  return /\.[cm]?[jt]s$/i.test(path);
}

export const editionOf = (path: string): string => fingerprint(readFileSync(path, 'utf8'), 12);

const firstEditions = new Map<string, string>();

/** Node loads a URL once, and a worker outlives many edits. What the module imports is still loaded once. */
function urlOf(path: string): string {
  const url = pathToFileURL(resolve(path)).href;
  const edition = editionOf(path);
  if (!firstEditions.has(url)) firstEditions.set(url, edition);
  return firstEditions.get(url) === edition ? url : `${url}?${edition}`;
}

export async function importModule(path: string): Promise<UserModule> {
  if (!existsSync(path)) throw new UsageError(`There is no module ${path}. Check the path.`);
  try {
    const { default: main, ...named } = await import(urlOf(path));
    const all = typeof main === 'function' ? { agent: main, ...named } : { ...main, ...named };
    return { agent: all.actor, ...all };
  } catch (cause) {
    const typed = Object(cause).code === 'ERR_UNKNOWN_FILE_EXTENSION';
    const fix = typed ? ' For TypeScript, use Node 22.18 or later, or set NODE_OPTIONS="--import tsx".' : '';
    throw new UnrepeatError(`Could not load ${path}: ${messageOf(cause)}.${fix}`, { cause });
  }
}
