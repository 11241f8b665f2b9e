import type { Definition } from '../command.js';
import { type MemoryFlags, memoryIn, memoryOptions } from '../memory-options.js';

export const mcp: Definition<MemoryFlags> = {
  usage: 'mcp',
  summary: 'Let an agent recall lessons, report failures and list failure types, over MCP on standard input',
  examples: ['mcp --store /srv/support/store.db'],
  runsUntilStopped: true,
  options: memoryOptions,

  async action({ options, scope: { signal, emit } }) {
    const [{ ownMemory }, { serveMcp }] = await Promise.all([
      import('../../attach/memory/index.js'),
      import('../../attach/mcp/index.js'),
    ]);
    const memory = ownMemory({
      ...memoryIn(options),
      onWarning: (message) => emit({ type: 'warning', message }),
    });
    void memory.ready();
    await serveMcp(memory, { signal, emit });
    await memory.close();
    return { json: undefined, text: '' };
  },
};
