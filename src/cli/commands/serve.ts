import { once } from 'node:events';
import { Option } from 'commander';
import type { LearnOptions } from '../../learn/options.js';
import type { RunningServer } from '../../server/index.js';
import type { Definition } from '../command.js';
import { type EffectFlags, effectOptions, effectsOf } from '../effect-input.js';
import { type LogFlags, logOf, logOption } from '../logging.js';
import { type MemoryFlags, memoryIn, memoryOptions } from '../memory-options.js';
import {
  except,
  type ModelFlags,
  modelOptions,
  modelSettings,
  period,
  repeated,
  wholeNumber,
} from '../options.js';
import { ownerOfStore, type ProjectFlags } from '../project-input.js';
import { type ScheduledPullFlags, scheduledPullIn, scheduledPullOptions } from '../pull-options.js';
import { type WatchFlags, watchIn, watchOptions } from '../watch-options.js';

interface Flags
  extends ScheduledPullFlags,
    LogFlags,
    Omit<ProjectFlags, 'project'>,
    MemoryFlags,
    WatchFlags,
    ModelFlags,
    EffectFlags,
    Pick<LearnOptions, 'baseUrl'> {
  host: string;
  port: number;
  token?: string;
  upstream?: string;
  maxBody: number;
  learnEvery?: number;
  offerModel?: string[];
  json?: boolean;
}

export const serve: Definition<Flags> = {
  usage: 'serve',
  summary: 'Start the web UI, and a proxy that records runs and adds lessons',
  examples: [
    'serve --upstream https://api.openai.com/v1',
    'serve --model openai:gpt-5 --offer-model openai:gpt-5-mini --max-cost 5',
    'serve --upstream local --candidates --learn-every 10m',
    "serve --upstream https://api.openai.com/v1 --guard '*' --guard cancel_order=approval",
  ],
  runsUntilStopped: true,
  usual: ['upstream', 'port', 'learn-every', 'model', 'max-cost'],
  options: () => [
    new Option(
      '--upstream <url>',
      "forward model requests to this provider's base URL, or `local` for the built-in model",
    ),
    new Option('--port <n>', 'the port for the UI, proxy, OTLP receiver and API; 0 picks a free one')
      .argParser(wholeNumber(0))
      .default(4318),
    new Option('--host <address>', 'the address to listen on; any other than loopback needs a token').default(
      '127.0.0.1',
    ),
    new Option(
      '--token <secret>',
      "the token that clients must send; UNREPEAT_TOKEN is safer, and UNREPEAT_REVIEWER_TOKEN sets the reviewer's",
    ),
    new Option('--max-body <mebibytes>', 'the largest request to accept, up to 400')
      .argParser(wholeNumber(1))
      .default(32),
    new Option(
      '--learn-every <time>',
      'learn from new runs at this interval, such as 6h; --max-cost and --max-tokens apply to each round',
    ).argParser(period),
    new Option(
      '--offer-model <name>',
      'another model that the UI may learn or prove with; may be repeated',
    ).argParser(repeated),
    logOption(),
    ...effectOptions(),
    ...memoryOptions(),
    ...watchOptions(),
    ...scheduledPullOptions(),
    ...except(modelOptions(), 'actor-model', 'user-model'),
  ],

  async action({ options, scope: { signal, emit }, store }) {
    const {
      host,
      port,
      upstream,
      maxBody,
      learnEvery,
      json,
      token = process.env.UNREPEAT_TOKEN || undefined,
      ...rest
    } = options;
    const reviewerToken = takeReviewerToken();
    const [{ startServer }, { namedEmbedder }] = await Promise.all([
      import('../../server/index.js'),
      import('../../platform/models/embedding/index.js'),
    ]);
    const memory = { ...memoryIn(options), watch: await watchIn(options, store) };
    const isOwnServer = /^\s*(?:compatible|ollama):/i.test(`${options.embedder}`);
    const server = await startServer({
      host,
      port,
      token,
      reviewerToken,
      upstream,
      emit,
      log: options.logFormat === 'json' ? logOf(options) : undefined,
      maxBody: Math.min(maxBody, 400) * 2 ** 20,
      learnEveryMs: learnEvery,
      pull: scheduledPullIn(options),
      approvalWaitMs: options.approvalWait * 1000,
      memory: isOwnServer
        ? { ...memory, embedder: namedEmbedder(`${options.embedder}`, { baseUrl: options.baseUrl }) }
        : memory,
      owner: ownerOfStore({ store: options.store, agent: options.agent }),
      learning: { ...modelSettings(rest), effects: effectsOf(options) },
    });
    const { url, ui, close } = server;
    process.stdout.write(`${json ? JSON.stringify({ url, ui }) : addresses(server, upstream)}\n`);
    if (!signal.aborted) await once(signal, 'abort');
    await close();
    return { json: undefined, text: '' };
  },
};

/** It has no flag, since every program on the machine can read a command line. No child process inherits it. */
function takeReviewerToken(): string | undefined {
  const token = process.env.UNREPEAT_REVIEWER_TOKEN || undefined;
  delete process.env.UNREPEAT_REVIEWER_TOKEN;
  return token;
}

function addresses({ url, ui }: RunningServer, upstream?: string): string {
  const lines = [
    `Listening at ${url}`,
    `  UI     ${ui}`,
    `  Proxy  ${upstream ? `${url}/v1 as your client's base URL, for ${upstream}` : 'off, until you add --upstream URL'}`,
    `  OTLP   ${url}/v1/traces and /v1/logs`,
    `  API    ${url}/api/openapi.json`,
  ];
  if (new URL(ui).hash)
    lines.push("The token in the UI's address can approve held calls, so do not let the agent see it.");
  return lines.join('\n');
}
