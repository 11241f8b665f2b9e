import { Option } from 'commander';
import { UsageError } from '../../core/errors.js';
import { expectSharedStore, type TemporalFlags, temporalOptions } from '../cluster-options.js';
import type { Definition } from '../command.js';
import { type LogFlags, logOf, logOption } from '../logging.js';
import { period, wholeNumber } from '../options.js';

interface Flags extends TemporalFlags, LogFlags {
  slots: number;
  grace: number;
  baseUrl?: string;
  port?: number;
  host: string;
  json?: boolean;
}

export const worker: Definition<Flags> = {
  usage: 'worker',
  summary: 'Start a worker for commands that are run with --temporal',
  examples: [
    'worker --temporal localhost:7233',
    'worker --temporal temporal:7233 --store postgres://db/unrepeat --slots 16 --port 9464 --log-format json',
  ],
  runsUntilStopped: true,
  options: () => [
    ...temporalOptions(),
    new Option('--slots <n>', 'how many units of work to do at once').argParser(wholeNumber(1)).default(4),
    new Option('--grace <time>', 'how long running work may take to finish after SIGTERM')
      .argParser(period)
      .default(20_000, '20s'),
    new Option('--base-url <url>', 'the only model server to which this worker sends UNREPEAT_API_KEY'),
    new Option(
      '--port <n>',
      'serve /healthz, /readyz and /metrics on this port; 0 picks a free one',
    ).argParser(wholeNumber(0)),
    new Option('--host <address>', 'the address on which --port listens').default('127.0.0.1'),
    logOption(),
  ],

  async action({ options, scope }) {
    const { temporal: address, grace: graceMs, baseUrl, json } = options;
    if (!address) throw new UsageError('A worker needs --temporal ADDRESS, or UNREPEAT_TEMPORAL.');
    expectSharedStore(options);
    // A job names its own server, and must not be able to send this key there.
    const apiKey = process.env.UNREPEAT_API_KEY;
    delete process.env.UNREPEAT_API_KEY;
    const server = apiKey ? { baseUrl, apiKey } : undefined;
    const onReady = (url?: string): void => {
      if (json) process.stdout.write(`${JSON.stringify({ url: url ?? null })}\n`);
    };

    const { work } = await import('../../cluster/worker.js');
    await work({ ...options, address, graceMs, server, onReady, log: logOf(options) }, scope.signal);
    return { json: undefined, text: '' };
  },
};
