import { Option } from 'commander';
import type { ByModelOptions } from '../learn/options.js';
import { except, type ModelFlags, modelOptions, wholeNumber } from './options.js';

/** These parse to the fields of `StudySettings`. */
export const levelOptions = (): Option[] =>
  [
    new Option(
      '--reference <levels>',
      "which of SaMuLe's levels may read the answer key, where runs have one (default: micro)",
    ).choices(['none', 'micro', 'micro+meso']),
    new Option(
      '--exhaustive',
      'have the model read every run and write a merged reflection for each, as in the SaMuLe paper',
    ),
  ].map((option) => option.helpGroup('Learning with a model:'));

export type ReadingFlags = Omit<ByModelOptions, 'effects' | 'only'> & ModelFlags;

/** For `learn` and `diagnose`, where no agent acts. */
export const readingOptions = (): Option[] => [
  ...levelOptions(),
  ...[
    new Option('--read <n>', 'the most failed runs for the model to read (default: 200)').argParser(
      wholeNumber(0),
    ),
    new Option(
      '--judge <n>',
      'the most runs with no verdict for the model to judge (default: 200)',
    ).argParser(wholeNumber(0)),
    new Option(
      '--embedder <name>',
      'group similar runs with this embedding model: local or PROVIDER:NAME (default: by shared words)',
    ),
    new Option('--dry-run', "estimate the model's calls and cost, without calling it"),
    new Option('--fresh', 'start over instead of resuming an unfinished job'),
  ].map((option) => option.helpGroup('Learning with a model:')),
  ...except(modelOptions(), 'actor-model', 'user-model'),
];
