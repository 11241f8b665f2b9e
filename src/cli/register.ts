import type { Command } from 'commander';
import type { Definition, Group } from './command.js';
import { addOptions, examplesText } from './help.js';

export function register(parent: Command, definition: Definition | Group, isDefault = false): void {
  const command = parent.command(definition.usage, { isDefault }).description(definition.summary);
  if ('commands' in definition) {
    for (const [at, child] of definition.commands.entries()) register(command, child, at === 0);
    command.configureHelp({}).helpCommand(false);
    command.addHelpText(
      'after',
      `\nWith no command it runs \`${command.commands[0]?.name()}\`. For a command's options: unrepeat ${command.name()} COMMAND --help`,
    );
    command.hook('preSubcommand', refuseStrayWord);
    return;
  }
  addOptions(command, definition);
  if (definition.details)
    command.addHelpText('after', `\n${command.createHelp().boxWrap(definition.details, 80)}`);
  command.addHelpText('after', examplesText(definition.examples));
  command.action(async () => (await import('./execute.js')).execute(definition, command));
}

/** A word that names no command of a group falls to its first, which would only say that it takes no arguments. */
function refuseStrayWord(group: Command, chosen: Command): void {
  const { args, commands, parent } = group;
  if (args[0] === chosen.name() || chosen.registeredArguments.length > 0) return;
  const takesValue = (flag?: string): boolean =>
    chosen.options.some(({ long, required }) => required && long === flag);
  const word = args.find((arg, at) => !arg.startsWith('-') && !takesValue(args[at - 1]));
  if (word === undefined) return;
  const names = commands.map((command) => command.name());
  if (names.includes(word)) group.error(`Put the flags last: unrepeat ${group.name()} ${word} --FLAG`);
  const fix = parent?.commands.some((command) => command.name() === word)
    ? `Try \`unrepeat ${word}\`, or choose`
    : 'Choose';
  group.error(`${group.name()} has no command "${word}". ${fix} from: ${names.join(', ')}.`);
}
