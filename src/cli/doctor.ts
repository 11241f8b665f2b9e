import { constants, existsSync } from 'node:fs';
import { access, stat, statfs } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { dirname } from 'node:path';
import { messageOf } from '../core/errors.js';
import type { Scope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { cachePath } from '../platform/files/cache.js';
import { formatBytes } from '../platform/files/download.js';
import { defaultEmbedder, defaultModel } from '../platform/models/local/catalogue.js';
import { startLlama } from '../platform/models/local/engine.js';
import { engineSettings, missingDownloadBytes } from '../platform/models/local/index.js';
import { engineInstalled, engineVersion } from '../platform/models/local/install.js';
import { allowedCores } from '../platform/models/local/threads.js';
import { findWeights } from '../platform/models/local/weights.js';
import { runShell } from '../platform/processes/process.js';
import { findPyodide, pyodideVersion } from '../platform/sandbox/pyodide.js';

export interface Check {
  name: string;
  /** `missing` is optional or comes on first use. `broken` needs a fix. */
  status: 'ok' | 'missing' | 'broken';
  detail: string;
}

type Found = Omit<Check, 'name'>;

export interface SetUp {
  storeLocation: string;
  store(): Promise<Store>;
}

const keyVariables = [
  'OPENAI_API_KEY',
  'ANTHROPIC_API_KEY',
  'GEMINI_API_KEY',
  'GOOGLE_GENERATIVE_AI_API_KEY',
  'UNREPEAT_API_KEY',
];

/** Downloads nothing, creates nothing, and calls no model. */
export function doctor(setUp: SetUp, scope: Scope): Promise<Check[]> {
  const checks: Record<string, () => Found | Promise<Found>> = {
    node: checkNode,
    machine: checkMachine,
    store: () => checkStore(setUp),
    cache: checkCache,
    engine: () => checkEngine(scope),
    model: () => checkWeights(defaultModel, 'unrepeat models fetch'),
    embedder: () => checkWeights(defaultEmbedder, `unrepeat models fetch ${defaultEmbedder}`),
    python: checkPyodide,
    keys: checkKeys,
  };
  return Promise.all(
    Object.entries(checks).map(async ([name, check]): Promise<Check> => {
      try {
        return { name, ...(await check()) };
      } catch (error) {
        return { name, status: 'broken', detail: messageOf(error) };
      }
    }),
  );
}

function checkNode(): Found {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) return { status: 'ok', detail: process.version };
  return { status: 'broken', detail: `${process.version} is too old. Install Node 20.19 or later.` };
}

function checkMachine(): Found {
  const { parallel, contextSize } = engineSettings();
  const machine = `${process.platform} ${process.arch}, cores: ${allowedCores()}, memory: ${formatBytes(totalmem())}`;
  return {
    status: 'ok',
    detail: `${machine}, local model: ${parallel} at once, with a context of ${contextSize} tokens`,
  };
}

async function checkStore({ storeLocation, store }: SetUp): Promise<Found> {
  const isUrl = storeLocation.includes('://');
  if (!isUrl && !existsSync(storeLocation))
    return { status: 'missing', detail: `${storeLocation} will be created on first use.` };
  const damage = await (await store()).upkeep.damage();
  if (damage !== undefined)
    return {
      status: 'broken',
      detail: `The store is damaged (${damage}). Restore a copy, or name another store.`,
    };
  return { status: 'ok', detail: isUrl ? 'connected' : storeLocation };
}

async function checkCache(): Promise<Found> {
  let folder = cachePath();
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  const writable = await access(folder, constants.W_OK).then(
    async () => (await stat(folder)).isDirectory(),
    () => false,
  );
  if (!writable)
    return {
      status: 'broken',
      detail: `${cachePath()} cannot be written. Set UNREPEAT_CACHE to a writable folder.`,
    };
  const { bavail, bsize } = await statfs(folder);
  return { status: 'ok', detail: `${cachePath()}, ${formatBytes(bavail * bsize)} free` };
}

async function checkEngine({ signal }: Scope): Promise<Found> {
  if (engineInstalled()) {
    await startLlama();
    return { status: 'ok', detail: `node-llama-cpp ${engineVersion} starts` };
  }
  const { status } = await runShell('npm --version', { timeoutMs: 30_000, keep: 100, signal });
  const first = status === 0 ? '' : 'Put npm on the PATH. Then ';
  return {
    status: 'missing',
    detail: `${first}"unrepeat models fetch" installs it, as does the first use of --model local.`,
  };
}

async function checkWeights(wanted: string, command: string): Promise<Found> {
  const { name, path } = findWeights(wanted);
  if (existsSync(path)) return { status: 'ok', detail: name };
  const size = formatBytes(await missingDownloadBytes(wanted));
  return { status: 'missing', detail: `"${command}" gets ${wanted} (${size} to download).` };
}

function checkPyodide(): Found {
  if (findPyodide()) return { status: 'ok', detail: `Pyodide ${pyodideVersion} is installed` };
  return {
    status: 'missing',
    detail: "npm installs Pyodide (14 MB) when a model's Python code is first run.",
  };
}

function checkKeys(): Found {
  const set = keyVariables.filter((name) => process.env[name]?.trim());
  if (set.length > 0) return { status: 'ok', detail: `${set.join(', ')} (set, but not tested)` };
  return { status: 'missing', detail: `A hosted model needs one of ${keyVariables.slice(0, 3).join(', ')}.` };
}
