import { Option } from 'commander';
import type { ScoreSettings } from '../../lab/score/index.js';
import type { Definition } from '../command.js';
import { compareStep } from '../next/model.js';
import { wholeNumber } from '../options.js';
import { scoreView } from '../views/score.js';

export const score: Definition<Omit<ScoreSettings, 'benchmark' | 'files'>> = {
  usage: 'score <benchmark> [runs...]',
  summary: "Grade recorded answers with a benchmark's own scorer",
  examples: [
    'score humaneval samples.jsonl',
    'score gsm8k example_model_solutions.jsonl --by 175b_verification --json',
    'score tau-airline gpt-4o-airline.json',
    'score natural-plan-trip --by golden_plan',
  ],
  options: () => [
    new Option('--data <folder>', "the folder that holds the benchmark's files (default: download them)"),
    new Option('--split <name>', 'the split that the tasks are from (default: search all)'),
    new Option('--by <name>', "grade only this model's answers, where a record holds several"),
    new Option('--limit <n>', 'grade only the first n answers').argParser(wholeNumber(1)),
    new Option('--concurrency <n>', 'how many answers to grade at once').argParser(wholeNumber(1)),
  ],

  async action({ args: [benchmark, files = []], options, scope }) {
    const app = await import('../../lab/score/index.js');
    const report = await app.score({ ...options, benchmark: `${benchmark}`, files: [files].flat() }, scope);
    const data = options.data ? ['--data', options.data] : [];
    const words = [`${benchmark}`, ...data, '--methods', 'retry,reflexion'];
    return {
      json: report,
      text: scoreView(report),
      next: () => compareStep('see whether reflection beats a plain retry on this benchmark', words),
    };
  },
};
