import { Option } from 'commander';
import type { OwnMemory } from '../../attach/memory/index.js';
import type { Store } from '../../core/store.js';
import { projectOf } from '../../platform/projects/project-of.js';
import { withRunsWhere } from '../../platform/store/runs-where.js';
import { isCodingLog } from '../../traces/coding-logs.js';
import type { Definition, Invocation } from '../command.js';
import { type MemoryFlags, memoryIn, memoryOptions } from '../memory-options.js';
import { storeToLearnFrom, usesStoreOf } from '../project-input.js';

type Flags = MemoryFlags & { runs?: 'none' | 'own' | 'all' };

export const mcp: Definition<Flags> = {
  usage: 'mcp',
  summary: 'Give an agent its lessons through an MCP server on standard input and output',
  examples: ['mcp --store /srv/support/store.db', 'mcp --runs own'],
  runsUntilStopped: true,
  usual: ['runs', 'lessons', 'candidates'],
  options: () => [
    new Option(
      '--runs <which>',
      "which stored runs the agent may read to propose lessons; `own` means coding agents' logs (default: own if the project's store has any, otherwise none)",
    ).choices(['none', 'own', 'all']),
    ...memoryOptions(),
  ],

  async action(invocation) {
    const { options, scope } = invocation;
    const [{ ownMemory }, { serveMcp }] = await Promise.all([
      import('../../attach/memory/index.js'),
      import('../../attach/mcp/index.js'),
    ]);
    const memory = ownMemory({
      ...memoryIn(options),
      onWarning: (message) => scope.emit({ type: 'warning', message }),
    });
    void memory.ready();
    await serveMcp(memory, scope, await shownRuns(memory, invocation));
    await memory.close();
    return { json: undefined, text: '' };
  },
};

/** A server may be a production agent's, whose users must not see each other's runs. So by default it shows none of those. */
async function shownRuns(
  memory: OwnMemory,
  { options, scope }: Invocation<Flags>,
): Promise<Store | undefined> {
  const { runs = (await hasOwnLogs(memory, options)) ? 'own' : 'none' } = options;
  if (runs === 'none' || !memory.records) return undefined;
  const store = await storeToLearnFrom({ options, scope, store: () => memory.store() });
  return runs === 'own' ? withRunsWhere(store, ({ source }) => isCodingLog(source)) : store;
}

const sampledRuns = 500;

/** A store that is large, or cannot be opened, must not keep the server from starting. */
async function hasOwnLogs(memory: OwnMemory, options: Flags): Promise<boolean> {
  if (!memory.records || !usesStoreOf(projectOf('.'), options)) return false;
  const store = await memory.store().catch(() => undefined);
  let left = sampledRuns;
  for await (const { source } of store?.traces.heads() ?? []) {
    if (isCodingLog(source)) return true;
    if (--left === 0) break;
  }
  return false;
}
