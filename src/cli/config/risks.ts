import { lstatSync, realpathSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import type { OptionValues } from 'commander';
import { isRemote, modelsIn } from '../../platform/models/destination.js';

/** What harm a value could do, if it came from a stranger, among the command's other options. Nothing means none. */
type Risk = (value: never, options: OptionValues) => string | false;

const harmless: Risk = () => false;
const always =
  (harm: string): Risk =>
  () =>
    harm;
const remoteModel: Risk = (name: string) => isRemote(name) && 'chooses a model that is sent your traces';

const callsRemoteModel = (options: OptionValues): boolean => modelsIn(options).some(isRemote);

/** Up to the default, it costs no more than the user asked for by naming the model. */
const costlyAbove =
  (usual: number): Risk =>
  (value: number, options) =>
    value > usual && callsRemoteModel(options) && 'raises what a remote model costs';

/** There is no cap by default, so a file can only tighten it. But a server must be given one, and the file's may be any. */
const cap: Risk = (_, options) =>
  'maxBody' in options && callsRemoteModel(options) && "sets a server's budget for a remote model";

function store(location: string): string | false {
  if (location === ':memory:') return 'keeps nothing that is recorded';
  if (location.includes('://')) return 'chooses a database that is sent your traces';
  return leavesFolder(location) && 'puts your traces outside this folder';
}

/** Every setting that may be given outside the command line. None of them runs code. */
const risks: Record<string, Risk> = {
  store,
  agent: harmless,
  model: remoteModel,
  actorModel: remoteModel,
  evaluatorModel: remoteModel,
  reflectorModel: remoteModel,
  userModel: remoteModel,
  embedder: remoteModel,
  batchModel: (_, options) => callsRemoteModel(options) && 'chooses the model that batch files ask for',
  baseUrl: always('chooses a server that is sent your traces and your key'),
  contextSize: (_, options) => callsRemoteModel(options) && 'sets how much a remote model is sent',
  timeout: harmless,
  retries: costlyAbove(6),
  seed: harmless,
  concurrency: harmless,
  rateLimit: harmless,
  maxTokens: cap,
  maxCost: cap,
  price: (_, options) => callsRemoteModel(options) && 'sets the price that caps and estimates go by',
  data: (folder: string) => leavesFolder(folder) && 'reads files outside this folder',
  trials: costlyAbove(3),
  method: harmless,
  recall: (what: string) => !['lessons', 'none'].includes(what) && 'adds reflections that nobody approved',
  temperature: harmless,
  memory: harmless,
  holdout: (share: number) => share > 0 && 'withholds approved lessons, and may retire them',
  reads: (_, { guard }) => guard !== undefined && 'exempts tools from a guard',
  writes: harmless,
  temporal: always('chooses a server that hands out jobs'),
  taskQueue: (_, { temporal }) => temporal !== undefined && 'chooses whose jobs and workers are used',
  workerTimeout: harmless,
  slots: harmless,
  logFormat: harmless,
};

export const settable = Object.keys(risks);

/** A phrase for each of these settings that could do harm. Values are not quoted, since one may hold a password. */
export function risksOf(names: readonly string[], options: OptionValues): string[] {
  return names.flatMap((name) => {
    const harm = risks[name]?.(options[name] as never, options);
    return harm ? `"${name}" ${harm}` : [];
  });
}

/** Links are followed, since a clone can bring one. A path that cannot be followed may lead anywhere. */
function leavesFolder(path: string): boolean {
  // After a link, the system takes `..` to mean another folder than `resolve` does.
  if (path.split(/[\\/]/).includes('..')) return true;
  try {
    let existing = resolve(path);
    while (!lstatSync(existing, { throwIfNoEntry: false }) && existing !== dirname(existing))
      existing = dirname(existing);
    return !(realpathSync(existing) + sep).startsWith(realpathSync('.') + sep);
  } catch {
    return true;
  }
}
