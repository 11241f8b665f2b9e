import { Option } from 'commander';
import { UsageError } from '../core/errors.js';
import type { Cluster } from '../platform/jobs/operation.js';
import type { Definition } from './command.js';
import { period } from './options.js';

export interface TemporalFlags {
  temporal?: string;
  taskQueue?: string;
  store?: string;
}

export const temporalOptions = (): Option[] => [
  new Option(
    '--temporal <address>',
    'run on workers, through the Temporal server at this address, such as localhost:7233',
  ),
  new Option(
    '--task-queue <name>',
    'the Temporal task queue that the command and its workers share (default: unrepeat)',
  ),
];

export function expectSharedStore({ store }: TemporalFlags): void {
  if (store === ':memory:')
    throw new UsageError('Workers cannot share a store in memory. Name a file or a postgres:// URL.');
}

/** Gives a command `--temporal`. With it, the command's action gets a connected `cluster` among its options. */
export function distributable<Flags extends { cluster?: Cluster }>(
  definition: Definition<Flags>,
): Definition<Flags & TemporalFlags & { workerTimeout?: number }> {
  const timeout = () =>
    new Option(
      '--worker-timeout <time>',
      "give a worker's work to another after it has been silent for this long (default: 30s)",
    ).argParser(period);
  return {
    ...definition,
    options: () => [
      ...(definition.options?.() ?? []),
      ...[...temporalOptions(), timeout()].map((option) => option.helpGroup('Running on workers:')),
    ],

    async action(invocation) {
      const { temporal: address, taskQueue, workerTimeout: workerTimeoutMs } = invocation.options;
      if (!address) return definition.action(invocation);
      expectSharedStore(invocation.options);
      if (workerTimeoutMs !== undefined && workerTimeoutMs < 3000)
        throw new UsageError('--worker-timeout must be at least 3s, since a worker reports every 2 seconds.');
      const { connectCluster } = await import('../cluster/index.js');
      const cluster = await connectCluster({ address, taskQueue, workerTimeoutMs });
      return definition
        .action({ ...invocation, options: { ...invocation.options, cluster } })
        .finally(cluster.close);
    },
  };
}
