import { Option } from 'commander';
import type { Definition } from '../command.js';
import { wholeNumber } from '../options.js';

export const demo: Definition<{ model: string; limit: number; baseUrl?: string; json?: boolean }> = {
  usage: 'demo',
  summary: 'Find why an example agent fails, then try lessons on a live model',
  examples: ['demo', 'demo --model none', 'demo --model ollama:llama3.2 --limit 20'],
  options: () => [
    new Option('--model <name>', 'the model for the live part; none leaves that part out').default('local'),
    new Option('--base-url <url>', 'the server of a compatible: or ollama: model'),
    new Option('--limit <n>', 'the number of tasks in the live part').argParser(wholeNumber(1)).default(4),
  ],

  async action({ options, scope }) {
    const [{ demonstrate }, { harmless }] = await Promise.all([
      import('../demo/index.js'),
      import('../harmless.js'),
    ]);
    const stream = options.json ? process.stderr : process.stdout;
    const say = (text: string): void => {
      scope.emit({ type: 'progress_ended' });
      stream.write(`${harmless(text)}\n`);
    };
    return { json: await demonstrate(options, say, scope), text: '' };
  },
};
