import { InvalidArgumentError, Option } from 'commander';
import type { Price } from '../platform/models/price.js';

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (Number.isSafeInteger(value) && value >= least) return value;
    throw new InvalidArgumentError(`Give a whole number of ${least} or more.`);
  };
}

/** For a flag that may be repeated. */
export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** The same, where each may also hold several words, parted by commas or spaces. */
export const wordList = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...(text.match(/[^\s,]+/g) ?? []),
];

const secondsIn = { s: 1, m: 60, h: 3600, d: 86_400 };

export function period(text: string): number {
  const [, count, unit] = /^(\d+) ?([smhd])$/.exec(text.trim().toLowerCase()) ?? [];
  const seconds = Number(count) * secondsIn[unit as keyof typeof secondsIn];
  if (seconds >= 1 && seconds <= 14 * secondsIn.d) return seconds * 1000;
  throw new InvalidArgumentError('Give a time from 1s to 14d, such as 30m or 6h.');
}

export function amount(text: string): number {
  if (/^\$?(\d+\.?\d*|\.\d+)$/.test(text.trim())) return Number(text.replace('$', ''));
  throw new InvalidArgumentError('Give a number such as 0.5.');
}

export function share(text: string): number {
  const [, number, percent] = /^(\d+\.?\d*|\.\d+) ?(%?)$/.exec(text.trim()) ?? [];
  const value = Number(number) / (percent ? 100 : 1);
  if (value < 1) return value;
  throw new InvalidArgumentError('Give a share below 1, such as 0.2 or 20%.');
}

function prices(text: string, earlier: Record<string, Price> = {}): Record<string, Price> {
  const entries = text
    .trim()
    .split(/\s*;\s*/)
    .map((entry) => {
      const [, model = '*', input, output] = /^(?:(.+)=)?([^,]+),([^,]+)$/.exec(entry) ?? [];
      if (input && output) return [model, { input: amount(input), output: amount(output) }];
      throw new InvalidArgumentError('Give two prices, such as 0.25,2 or openai:gpt-5-mini=0.25,2.');
    });
  return { ...earlier, ...Object.fromEntries(entries) };
}

export const except = (options: Option[], ...names: string[]): Option[] =>
  options.filter((option) => !names.includes(option.name()));

export const commonGroup = 'Common options:';

export const commonOptions = (): Option[] =>
  [
    new Option(
      '--store <place>',
      "where runs and lessons are kept: a SQLite file or a postgres:// URL (default: the project's .unrepeat/store.db)",
    ),
    new Option('--agent <name>', 'whose runs and lessons to use, if several agents share the store'),
    new Option(
      '--config <file>',
      'read settings from this file (default: unrepeat.config.json, if there is one; see `unrepeat trust`)',
    ),
    new Option('--json', 'print the result as JSON'),
  ].map((option) => option.helpGroup(commonGroup));

/** These parse to the fields of `ModelSettings`, once passed through `modelSettings`. */
export const modelOptions = (): Option[] =>
  [
    new Option(
      '--model <name>',
      'the model to use: openai:NAME, anthropic:NAME, google:NAME, ollama:NAME, compatible:NAME, local, local:NAME, or batch:DIR to write the requests to files',
    ),
    new Option('--actor-model <name>', "use this model for the agent's attempts, instead of --model"),
    new Option('--evaluator-model <name>', 'use this model to judge runs, instead of --model'),
    new Option(
      '--reflector-model <name>',
      'use this model to read failures and write reflections, instead of --model',
    ),
    new Option('--user-model <name>', "use this model for a benchmark's simulated user, instead of --model"),
    new Option('--batch-model <name>', "the provider's model to name in the request files of batch:DIR"),
    new Option('--base-url <url>', 'the address of the server for a compatible: or ollama: model'),
    new Option(
      '--context-size <tokens>',
      "the size of the model's context window, if the default is wrong",
    ).argParser(wholeNumber(256)),
    new Option(
      '--timeout <seconds>',
      'how long to wait for one call to a hosted model, or to your agent',
    ).argParser(amount),
    new Option(
      '--retries <n>',
      'how often to retry a call when the provider is unavailable (default: 6)',
    ).argParser(wholeNumber(0)),
    new Option(
      '--seed <n>',
      "the random seed, from which each call's seed is derived (default: 1)",
    ).argParser(wholeNumber(0)),
    new Option('--concurrency <n>', 'how many tasks or model calls to run at once').argParser(wholeNumber(1)),
    new Option('--rate-limit <n>', 'the most calls per minute to each hosted model').argParser(
      wholeNumber(1),
    ),
    new Option('--max-tokens <n>', 'stop before the job uses more tokens than this').argParser(
      wholeNumber(0),
    ),
    new Option('--max-cost <dollars>', 'stop before the job costs more than this').argParser(amount),
    new Option(
      '--price <[model=]in,out>',
      "the model's price in dollars per million input and output tokens; may be repeated",
    ).argParser(prices),
  ].map((option) => option.helpGroup('Models:'));

export interface ModelFlags {
  price?: Record<string, Price>;
  timeout?: number;
  retries?: number;
}

/** Gives the flags of `modelOptions` the names and units that the library uses. */
export function modelSettings<Flags extends ModelFlags>({ price, timeout, retries, ...rest }: Flags) {
  return {
    ...rest,
    prices: price,
    timeoutMs: timeout === undefined ? timeout : timeout * 1000,
    patience: { retries },
  };
}
