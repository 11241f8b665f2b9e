import { Option } from 'commander';
import { UsageError } from '../../core/errors.js';
import type { Store } from '../../core/store.js';
import type { PruneTarget } from '../../core/upkeep.js';
import type { Definition, Group } from '../command.js';
import { moment } from '../trend-input.js';

const agents: Definition = {
  usage: 'agents',
  summary: 'List the agents in the store, with their numbers of runs, lessons and jobs',
  examples: ['store agents'],

  async action({ store }) {
    const { upkeep } = await store();
    const agents = await upkeep.agents();
    return { json: { agents }, text: (await import('../views/store.js')).agentsView(agents) };
  },
};

const copy: Definition<{ store?: string }> = {
  usage: 'copy <to>',
  summary: "Copy every agent's data to a new store, between SQLite and PostgreSQL in either direction",
  examples: [
    'store copy postgres://db.example.com/app',
    'store copy backup.db --store postgres://db.example.com/app',
  ],

  async action({ args: [to], options, scope }) {
    const [app, { copiedView }] = await Promise.all([
      import('../../browse/upkeep/index.js'),
      import('../views/store.js'),
    ]);
    const copied = await app.copyStore({ from: options.store, to: `${to}` }, scope);
    return { json: copied, text: copiedView(copied) };
  },
};

interface PruneFlags {
  agent?: string;
  olderThan?: string;
  trajectory?: string;
  everythingOf?: string;
  allAgents?: boolean;
  unfinished?: boolean;
  dryRun?: boolean;
}

const prune: Definition<PruneFlags> = {
  usage: 'prune',
  summary: "Delete old data, one run, or all of one agent's data",
  examples: [
    'store prune --older-than 90d --all-agents --dry-run',
    'store prune --trajectory ticket-4412 --agent support',
    'store prune --everything-of old-bot',
  ],
  options: () => [
    new Option(
      '--older-than <when>',
      'delete what was stored before this date, or longer ago than an age such as 90d',
    )
      .argParser((text) => moment(text))
      .conflicts(['trajectory', 'everythingOf']),
    new Option('--trajectory <id>', "delete one run, given its full id or its conversation's id").conflicts(
      'everythingOf',
    ),
    new Option('--everything-of <agent>', "delete all of this agent's data, including its lessons").conflicts(
      'agent',
    ),
    new Option('--all-agents', 'apply --older-than to every agent').conflicts([
      'trajectory',
      'everythingOf',
      'agent',
    ]),
    new Option('--unfinished', 'also delete the progress of unfinished jobs, which then start over'),
    new Option('--dry-run', 'show what would be deleted, and delete nothing'),
  ],

  async action({ options, scope: { signal }, store: open }) {
    const [app, { prunedView }] = await Promise.all([
      import('../../browse/upkeep/index.js'),
      import('../views/store.js'),
    ]);
    const { agent = 'default', everythingOf = agent, allAgents, dryRun = false, unfinished } = options;
    const store = await open();
    const selection =
      options.trajectory === undefined ? undefined : await app.selectRuns(store, options.trajectory);
    const target = selection?.target ?? pruneTargetOf(options);
    const pruned = [];
    for (const name of await chosen(store, target, allAgents ? undefined : everythingOf))
      pruned.push({
        agent: name,
        ...(await app.prune(store.forAgent(name), target, { dryRun, unfinished, signal, scrub: false })),
      });
    if (!dryRun) await store.upkeep.scrub();
    const folder = target === 'everything' ? store.folder : undefined;
    const named = { runs: selection?.runs, before: options.olderThan };
    return {
      json: { dryRun, ...named, agents: pruned },
      text: prunedView(pruned, { dryRun, folder, ...named }),
    };
  },
};

const readmit: Definition = {
  usage: 'readmit',
  summary: "Allow the agent's pruned runs to be imported or recorded again",
  examples: ['store readmit --agent support'],

  async action({ store }) {
    const { upkeep } = await store();
    const forgotten = await upkeep.readmit();
    const text =
      forgotten > 0
        ? "This agent's pruned runs can now be stored again."
        : 'This agent has no pruned runs to readmit.';
    return { json: { forgotten }, text };
  },
};

function pruneTargetOf({ olderThan, everythingOf }: PruneFlags): PruneTarget {
  if (olderThan) return { before: olderThan };
  if (everythingOf) return 'everything';
  throw new UsageError('Say what to delete: --older-than 90d, --trajectory ID, or --everything-of AGENT.');
}

/** An agent comes after those of its jobs, which are found through it. */
async function chosen(store: Store, target: PruneTarget, agent?: string): Promise<string[]> {
  const all = await store.upkeep.agents();
  if (agent === undefined) return all.map((one) => one.agent);
  const owned =
    target !== 'everything' && 'trajectories' in target ? [] : all.filter(({ owner }) => owner === agent);
  if (all.some((one) => one.agent === agent)) return [...owned.map((one) => one.agent), agent];
  throw new UsageError(`The store has no data for the agent "${agent}". See \`unrepeat store agents\`.`);
}

export const store: Group = {
  usage: 'store',
  summary: "List the store's agents, copy it, or delete data from it",
  commands: [agents, copy, prune, readmit],
};
