import { z } from 'zod';
import { isObject } from '../../core/json.js';
import type { Evaluator } from '../../core/roles.js';
import { chainOfThought } from '../actors/chain-of-thought.js';
import { exactMatch } from '../evaluators/match.js';
import type { Benchmark } from './benchmark.js';
import { type DataFile, onGitHub, rowsOf } from './data-file.js';

const file: DataFile = {
  path: 'gsm8k/test.jsonl',
  official: onGitHub(
    'openai/grade-school-math',
    '3101c7d5072418e28b9008a6636bde82a006892c',
    'grade_school_math/data/test.jsonl',
    '3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14',
  ),
};

const marked = /#### (-?[0-9.,]+)/;
/** How the authors' recorded solutions end. */
const answerLine = /^A: (-?[0-9.,]+)/m;
const row = z.object({ question: z.string(), answer: z.string().regex(marked) });

/** Grade-school word problems (Cobbe et al., 2021). */
export const gsm8k: Benchmark = {
  name: 'gsm8k',
  splits: ['test'],
  problems: async (_split, setup) =>
    (await rowsOf(file, row, setup)).map(({ question, answer }, at) => ({
      task: { id: `gsm8k/${at}`, input: question },
      check: sameNumber(answer),
      reference: { output: numberIn(answer) },
    })),

  actor(models) {
    const reason = chainOfThought({
      model: models('actor'),
      instructions: 'The answer is one number.',
      maxTokens: 512,
    });
    return async (task, context) => {
      const attempt = await reason(task, context);
      const number = attempt.output.match(/(?<![\d)])-?\$?\d[\d,]*(?:\.\d+)?/g)?.at(-1);
      return { ...attempt, output: number?.replace(/[$,]/g, '') ?? attempt.output };
    };
  },

  /** A record of `example_model_solutions.jsonl` has a solution from each of several models. */
  recorded({ question, ground_truth: truth, ...solutions }) {
    if (typeof question !== 'string' || typeof truth !== 'string') return undefined;
    const answers = Object.entries(solutions).flatMap(([by, given]) =>
      isObject(given) && typeof given.solution === 'string'
        ? { task: question, by, output: given.solution, grade: sameNumber(truth) }
        : [],
    );
    return answers.length > 0 ? answers : undefined;
  },
};

/** As in the official scorer, the first marked number counts, and as text: 18.0 is not 18. */
function numberIn(text: string): string {
  return ((marked.exec(text) ?? answerLine.exec(text))?.[1] ?? text).trim().replaceAll(',', '');
}

function sameNumber(solution: string): Evaluator {
  return exactMatch(solution, numberIn);
}
