import { InvalidArgumentError, Option } from 'commander';
import { hosts } from '../../attach/hooks/hosts/index.js';
import { unique } from '../../core/lists.js';
import type { Definition } from '../command.js';
import type { InitFlags } from '../init/run.js';
import { except, modelOptions, wordList } from '../options.js';

const hostNames = Object.keys(hosts);

function hostList(text: string, earlier: string[] = []): string[] {
  const named = unique(wordList(text.toLowerCase(), earlier));
  if (named.length > 0 && named.every((name) => hostNames.includes(name))) return named;
  throw new InvalidArgumentError(`Choose from ${hostNames.join(', ')}.`);
}

export const init: Definition<InitFlags> = {
  usage: 'init',
  summary: "Learn from your coding agent's logs, and install hooks that deliver the lessons",
  examples: ['init', 'init --model openai:gpt-5-mini', 'init --yes --host codex', 'init --undo'],
  usual: ['model', 'host', 'dry-run', 'yes', 'undo'],
  options: () => [
    new Option(
      '--host <names>',
      `the agents to set up: ${hostNames.join(', ')} (default: those used in this project)`,
    ).argParser(hostList),
    new Option('-y, --yes', 'ask no questions; lessons stay candidates until you approve them'),
    new Option('--dry-run', 'show what would be read and written, and change nothing'),
    new Option('--undo', "remove unrepeat's entries from the agents' settings"),
    ...except(modelOptions(), 'actor-model', 'user-model'),
  ],
  action: async (invocation) => (await import('../init/run.js')).runInit(invocation),
};
