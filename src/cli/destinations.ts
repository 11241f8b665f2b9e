import type { Command, OptionValues } from 'commander';
import { isRemote, modelDestinations, modelsIn, usesBaseUrl } from '../platform/models/destination.js';

/** The commands that put runs into their store. */
const recording = new Set(['import', 'learn', 'run', 'compare', 'prove', 'serve', 'mcp', 'worker']);

/** A sentence for each place outside this process that a command may send traces to. None holds a password. */
export async function destinationNotices(command: Command, options: OptionValues): Promise<string[]> {
  const name = command.name();
  const database = name === 'copy' ? command.processedArgs[0] : recording.has(name) && options.store;
  // The dry run of `reflect` changes no file, but does ask the model.
  const verb = options.dryRun && command.parent?.name() !== 'reflect' ? 'would go' : 'goes';
  const readers = options.temporal && name !== 'worker' ? [workers(options)] : modelDestinations(options);
  return [
    ...[...readers, ...agentAt(options.actor)].map((reader) => `Text from your runs ${verb} to ${reader}.`),
    ...(await databaseAt(database || '')).map((place) => `Your runs are stored in PostgreSQL at ${place}.`),
  ];
}

/** A worker calls a provider at the address that its own environment gives, and names that in its log. */
function workers(options: OptionValues): string {
  const { baseUrl, temporal } = options;
  const models = modelsIn(options)
    .filter(isRemote)
    .flatMap((model) => (baseUrl && usesBaseUrl(model) ? modelDestinations({ model, baseUrl }) : model));
  const onward = models.length > 0 ? `, and from them to ${models.join(' and ')}` : '';
  return `the workers of Temporal at ${temporal.replace(/^.*@/s, '')}${onward}`;
}

function agentAt(actor = ''): string[] {
  const url = /^https?:\/\//i.test(actor) ? URL.parse(actor) : null;
  return url ? [`your agent at ${url.origin}`] : [];
}

/** The driver is asked, since the URL's query and the `PG*` variables can name another host than its start does. */
async function databaseAt(location: string): Promise<string[]> {
  if (!/^\s*postgres(?:ql)?:\/\//i.test(location)) return [];
  const [{ default: pg }, { addressOf }] = await Promise.all([
    import('pg'),
    import('../platform/store/postgres/address.js'),
  ]);
  try {
    const { host, port } = new pg.Client({ connectionString: addressOf(location).url });
    return [`${host}:${port}`];
  } catch {
    return []; // Nothing can be sent to a bad address. Opening the store says what is wrong with it.
  }
}
