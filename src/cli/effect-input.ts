import { Option } from 'commander';
import { UsageError } from '../core/errors.js';
import type { Effects } from '../learn/examine/tool-guide.js';
import { wordList } from './options.js';

export interface EffectFlags {
  reads?: string[];
  writes?: string[];
}

/** For every command that runs the detectors. `effectsOf` reads them. */
export const effectOptions = (): Option[] => [
  new Option('--reads <tools>', 'treat these tools as read-only, where the guess is wrong').argParser(
    wordList,
  ),
  new Option(
    '--writes <tools>',
    'treat these tools as changing something, where the guess is wrong',
  ).argParser(wordList),
];

export function effectsOf({ reads = [], writes = [] }: EffectFlags): Effects {
  const both = reads.find((name) => writes.includes(name));
  if (both) throw new UsageError(`${both} is in both --reads and --writes. Take it out of one.`);
  return Object.fromEntries([
    ...reads.map((name) => [name, 'read']),
    ...writes.map((name) => [name, 'write']),
  ]);
}
