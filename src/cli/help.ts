import type { Command, Option } from 'commander';
import type { Definition } from './command.js';
import { commonGroup, commonOptions } from './options.js';

/** Adds the options in the order in which `--help` shows them: the usual ones, the rest by topic, and the common ones. */
export function addOptions(command: Command, { options, usual = [] }: Definition): void {
  const all = options?.() ?? [];
  const first = usual.map((name) => optionNamed(name, all).helpGroup('Usual options:'));
  const rest = all.filter((option) => !first.includes(option));
  const loose = rest.filter(({ helpGroupHeading }) => !helpGroupHeading);
  if (first.length > 0) for (const option of loose) option.helpGroup('More options:');
  for (const option of new Set([...first, ...loose, ...rest, ...commonOptions()])) command.addOption(option);
  command.optionsGroup(commonGroup).helpOption('-h, --help', 'show this help');
}

function optionNamed(name: string, options: readonly Option[]): Option {
  const option = options.find(({ long }) => long === `--${name}`);
  if (!option) throw new Error(`The usual option --${name} is not among the command's options.`);
  return option;
}

export const examplesText = (examples: readonly string[]): string =>
  `\nExamples:\n${examples.map((line) => `  unrepeat ${line}`).join('\n')}`;

export const firstSteps = `
Where to start:
  unrepeat demo              see it work on sample runs
  unrepeat learn ./traces    find out why your agent fails
  unrepeat init              stop correcting your coding agent twice
  unrepeat COMMAND --help    see a command's options and examples`;
