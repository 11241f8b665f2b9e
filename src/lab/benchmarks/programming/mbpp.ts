import { z } from 'zod';
import type { Benchmark } from '../benchmark.js';
import { type DataFile, onGitHub, rowsOf } from '../data-file.js';
import { recordedSolution } from './humaneval.js';
import { programmingProblem, type Specification } from './problem.js';
import { programmer, usual } from './programmer.js';
import { python } from './python.js';

const file: DataFile = {
  path: 'mbpp/sanitized-mbpp.json',
  official: onGitHub(
    'google-research/google-research',
    'f46ca8374b4cddef97ca4208ad986049d74d296a',
    'mbpp/sanitized-mbpp.json',
    'ca95deaa9a01ef0a6f439f88bcf0dd3db3563d22f22aad6cae04ebb9a8d8c8e9',
  ),
};

const row = z.object({
  task_id: z.number(),
  prompt: z.string(),
  code: z.string(),
  test_imports: z.array(z.string()),
  test_list: z.array(z.string()),
});

/** The authors' splits, by the first and last id. */
const splits: Record<string, [number, number]> = {
  test: [11, 510],
  validation: [511, 600],
  train: [601, 974],
  prompt: [1, 10],
};

/** Short Python problems, in the edition that the authors checked (Austin et al., 2021). */
export const mbpp: Benchmark = {
  name: 'mbpp',
  splits: Object.keys(splits),
  async problems(split, setup) {
    const [first, last] = splits[split] ?? [1, 0];
    return (await rowsOf(file, row, setup))
      .filter(({ task_id }) => task_id >= first && task_id <= last)
      .map((fields) => programmingProblem(specified(fields), setup.models));
  },
  usual,
  actor: (models) => programmer(models('actor'), python),
  recorded: (record) => recordedSolution(record, python),
};

/** As the authors do, it shows the asserts: nothing else gives the function's name and arguments. */
function specified({ task_id, prompt, code, test_imports, test_list }: z.infer<typeof row>): Specification {
  const asserts = test_list.join('\n');
  const defined = [...code.matchAll(/^def (\w+)/gm)].map(([, name = '']) => name);
  return {
    id: `${task_id}`,
    name: defined.findLast((name) => new RegExp(`\\b${name}\\s*\\(`).test(asserts)) ?? '',
    stub: test_imports.map((line) => `${line}\n`).join(''),
    language: python,
    description: `${prompt}\nIt must pass these tests:\n${asserts}`,
    hiddenTests: asserts,
    seconds: 30, // the authors set no limit, and their own solutions take up to 6 s in native Python
    solution: code,
  };
}
