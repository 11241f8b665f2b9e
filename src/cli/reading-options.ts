import { Option } from 'commander';
import type { ByModelOptions } from '../learn/options.js';
import { except, type ModelFlags, modelOptions, wholeNumber } from './options.js';

/** These parse to the fields of `StudySettings`. */
export const levelOptions = (): Option[] =>
  [
    new Option('--reference <levels>', 'which levels may read the answer key (default: micro)').choices([
      'none',
      'micro',
      'micro+meso',
    ]),
    new Option('--exhaustive', "have the model read every run, and merge each one's reflection"),
  ].map((option) => option.helpGroup('Learning with a model:'));

export type ReadingFlags = Omit<ByModelOptions, 'effects' | 'only'> & ModelFlags;

/** For `learn` and `diagnose`, where no agent acts. */
export const readingOptions = (): Option[] => [
  ...levelOptions(),
  ...[
    new Option('--read <n>', 'failures that the model reads (default: 200)').argParser(wholeNumber(0)),
    new Option('--judge <n>', 'runs with no verdict that the model reads (default: 200)').argParser(
      wholeNumber(0),
    ),
    new Option('--embedder <name>', 'groups alike runs: local or PROVIDER:NAME (default: their words)'),
    new Option('--dry-run', "estimate the model's calls and cost, and make none"),
    new Option('--fresh', 'start over, rather than resume an unfinished job'),
  ].map((option) => option.helpGroup('Learning with a model:')),
  ...except(modelOptions(), 'actor-model', 'user-model'),
];
