import { Option } from 'commander';
import type { ScoreSettings } from '../../lab/score/index.js';
import type { Definition } from '../command.js';
import { wholeNumber } from '../options.js';
import { scoreView } from '../views/score.js';

export const score: Definition<Omit<ScoreSettings, 'benchmark' | 'files'>> = {
  usage: 'score <benchmark> [runs...]',
  summary: "Grade recorded answers afresh, by a benchmark's own scorer",
  examples: [
    'score humaneval samples.jsonl',
    'score gsm8k example_model_solutions.jsonl --by 175b_verification --json',
    'score tau-airline gpt-4o-airline.json',
    'score natural-plan-trip --by golden_plan',
  ],
  options: () => [
    new Option('--data <folder>', "a benchmark's files"),
    new Option('--split <name>', 'where to look for the tasks (default: every split)'),
    new Option('--by <name>', "only this model's answers, where a record holds several"),
    new Option('--limit <n>', 'only the first n answers').argParser(wholeNumber(1)),
    new Option('--concurrency <n>', 'how much is done at once').argParser(wholeNumber(1)),
  ],

  async action({ args: [benchmark, files = []], options, scope }) {
    const app = await import('../../lab/score/index.js');
    const report = await app.score({ ...options, benchmark: `${benchmark}`, files: [files].flat() }, scope);
    return { json: report, text: scoreView(report) };
  },
};
