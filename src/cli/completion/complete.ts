import type { Command, Option } from 'commander';
import { named, type Values, valuesFor } from './values.js';

/** What a script reads for a command line that ends at the cursor. `scripts.ts` gives the form. */
export async function completionsFor(root: Command, line: string): Promise<string> {
  const [, ...words] = wordsIn(line);
  const typed = words.pop() ?? '';
  const [, flag, value = typed] = /^(--[\w-]+)=(.*)$/s.exec(typed) ?? [];
  const values = await valuesAt(root, flag ? [...words, flag] : words, value);
  const start = (flag ? `${flag}=` : '') + (values.isList ? value.replace(/[^,]*$/, '') : '');
  const rows = (values.words ?? [])
    .filter(({ word }) => (start + word).startsWith(typed))
    .map(({ word, description = '' }) => `${start}${word}\t${description}`);
  return [values.files ? 'files' : 'words', ...rows].join('\n');
}

/** The last is the word under the cursor, which may be empty. Quotes only keep a word together. */
function wordsIn(line: string): string[] {
  const found = [...line.matchAll(/(?:\\.?|'[^']*'?|"[^"]*"?|[^\s'"\\])+/gs)];
  const last = found.at(-1);
  const isAtSpace = !last || last.index + last[0].length < line.length;
  return [...found.map(([word]) => word), ...(isAtSpace ? [''] : [])];
}

async function valuesAt(command: Command, words: readonly string[], typed: string): Promise<Values> {
  if (command.commands.length === 0) return valuesInCommand(command, words, typed);
  const [first, ...rest] = words;
  const child = command.commands.find((one) => one.name() === first);
  if (child) return valuesAt(child, rest, typed);
  const children = command.commands.map((one) => ({ word: one.name(), description: one.description() }));
  if (!command.parent) {
    if (first === 'help') return rest.length === 0 ? { words: children } : {};
    if (first !== undefined) return {};
    return typed.startsWith('-') ? flagsOf(command) : { words: children };
  }
  // A group runs its first command when none is named.
  const usual = await valuesInCommand(command.commands[0] as Command, words, typed);
  return first === undefined && !typed.startsWith('-') ? { words: children, files: usual.files } : usual;
}

async function valuesInCommand(command: Command, words: readonly string[], typed: string): Promise<Values> {
  const awaiting = (word?: string): Option | undefined =>
    command.options.find(({ long, required, optional }) => long === word && (required || optional));
  const option = awaiting(words.at(-1));
  if (option?.argChoices) return named(option.argChoices);
  if (option?.required)
    return valuesFor(command.name(), `${option.long}`, /<(.*)>/.exec(option.flags)?.[1] ?? '');
  if (typed.startsWith('-')) return flagsOf(command);
  const given = words.filter((word, at) => !/^-./.test(word) && !awaiting(words[at - 1]));
  const all = command.registeredArguments;
  const argument = all[given.length] ?? all.find(({ variadic }) => variadic);
  return argument ? valuesFor(command.name(), argument.name(), argument.name()) : flagsOf(command);
}

function flagsOf(command: Command): Values {
  const options = command.createHelp().visibleOptions(command);
  return { words: options.map(({ long, description }) => ({ word: `${long}`, description })) };
}
