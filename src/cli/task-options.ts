import { Option } from 'commander';
import { benchmarks } from '../lab/benchmarks/index.js';
import type { RunSettings } from '../lab/run/settings.js';
import { amount, wholeNumber, wordList } from './options.js';

/** What `--evaluator person` and `--verbose` mean. Steps are narrated one task at a time, or they would mix. */
export async function atTerminal({
  evaluator,
  concurrency,
  verbose,
}: Pick<RunSettings, 'evaluator' | 'concurrency'> & { verbose?: boolean }) {
  return {
    evaluator: evaluator === 'person' ? (await import('./person.js')).personAtTerminal() : evaluator,
    concurrency: concurrency ?? (verbose ? 1 : undefined),
  };
}

/** These parse to the fields of `TaskSettings`. */
export const taskOptions = (): Option[] => [
  new Option('--split <name>', "the benchmark's split to use (default: its first, usually test)"),
  new Option('--limit <n>', 'use only the first n tasks').argParser(wholeNumber(1)),
  new Option('--data <folder>', "the folder that holds the benchmark's files (default: download them)"),
  new Option(
    '--evaluator <name>',
    'how to judge an attempt: exact, f1[:THRESHOLD], command:LINE, judge[:CRITERIA], stuck or person',
  ),
  new Option('--fresh', 'start over instead of resuming an unfinished job'),
  new Option('--verbose', 'show every step, verdict and reflection'),
  ...agentOptions(),
  ...methodOptions(),
];

const agentOptions = (): Option[] =>
  [
    new Option(
      '--actor <name>',
      'the agent: direct, chain-of-thought, react, react-text, or your own as a module, command:LINE or URL',
    ),
    new Option(
      '--pass-env <names>',
      "the environment variables with keys or tokens that your agent's command may read",
    ).argParser(wordList),
    new Option('--temperature <t>', "the sampling temperature of the agent's replies").argParser(amount),
    new Option(
      '--side-effects',
      'declare that your agent has side effects, so that no attempt is repeated in a retry or after a crash',
    ),
    new Option('--repeat-effects', 'allow retries even though they repeat side effects'),
    new Option(
      '--assume <outcome>',
      'say whether a side effect that was interrupted took place, so that the job can resume',
    ).choices(['done', 'not-done']),
  ].map((option) => option.helpGroup('The agent:'));

const methodOptions = (): Option[] =>
  [
    new Option('--trials <n>', 'the most attempts at each task, including the first')
      .argParser(wholeNumber(1))
      .default(3),
    new Option(
      '--memory <n>',
      'how many of its latest reflections the agent is shown (default: 3)',
    ).argParser(wholeNumber(1)),
    new Option(
      '--examples <n>',
      'show the agent up to n similar tasks that passed or were corrected',
    ).argParser(wholeNumber(0)),
    new Option(
      '--reflector <[method=]name>',
      'write reflections with a model that `unrepeat train` made; may be repeated',
    ).argParser(reflectors),
    new Option(
      '--principles <file>',
      'the principles for the constitutional method, as a text, CSV or JSON list',
    ),
    new Option('--documents <path>', 'the text files that the critic method may search'),
    new Option(
      '--critics <a,b>',
      "the models on a panel of critics (default: the reflector's model, twice)",
    ).argParser(modelList),
  ].map((option) => option.helpGroup('The method:'));

/** A model's name may be a path with a space in it. */
const modelList = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').flatMap((name) => name.trim() || []),
];

function reflectors(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, method = '*', name = ''] = /^(?:([a-z-]+)=)?(.*)$/s.exec(text.trim()) ?? [];
  return { ...earlier, [method]: name };
}

/** For `--help`. */
export const aboutTasks = `The tasks are a JSON Lines or CSV file with \`input\` and \`expected\`, a module that exports \`tasks\`, or one of these benchmarks: ${[...benchmarks.keys()].join(', ')}.`;
