import { z } from 'zod';
import type { JsonObject } from '../../../core/json.js';
import type { Answer, Benchmark } from '../benchmark.js';
import { type DataFile, onGitHub, rowsOf } from '../data-file.js';
import { javascript, rust, typescript } from './braced.js';
import type { Language } from './language.js';
import { hiddenGrade, programmingProblem, type Specification } from './problem.js';
import { fenced, programmer, usual } from './programmer.js';
import { python } from './python.js';

/** HumanEval's rows, MultiPL-E's and Reflexion's differ in which of these they have. */
const row = z
  .object({
    task_id: z.string().optional(),
    name: z.string().optional(),
    prompt: z.string(),
    entry_point: z.string().regex(/^\w+$/).optional(),
    canonical_solution: z.string().optional(),
    test: z.string().optional(),
    tests: z.string().optional(),
  })
  .refine(
    (fields) => (fields.task_id ?? fields.name) && (fields.test ?? fields.tests),
    'it needs a task_id and a test',
  );

function specified(fields: z.infer<typeof row>, language: Language): Specification {
  const { task_id, prompt, entry_point, canonical_solution, test = fields.tests } = fields;
  const name = entry_point ?? [...prompt.matchAll(/^(?:def|function|fn) (\w+)/gm)].at(-1)?.[1] ?? '';
  return {
    id: `${task_id ?? fields.name}`,
    name,
    stub: prompt,
    language,
    description: fenced(prompt, language),
    hiddenTests: language === python ? `${test}\ncheck(${name})` : `${test}`,
    solution: canonical_solution && prompt + canonical_solution,
  };
}

/** Reads a record that is a whole row with a solution. Its code runs as it stands, with no tidying. */
export function recordedSolution(record: JsonObject, language: Language): Answer[] | undefined {
  const output = record.solution ?? record.completion;
  const { data } = row.safeParse(record);
  if (!data || typeof output !== 'string') return undefined;
  const specification = specified(data, language);
  const grade = hiddenGrade(specification, (code) => language.source(specification, code));
  return [{ task: specification.id, output, grade }];
}

function translation(name: string, language: Language, splits: Record<string, DataFile>): Benchmark {
  return {
    name,
    splits: Object.keys(splits),
    forbidsTraining: language !== python, // The translations are MultiPL-E's.
    async problems(split, setup) {
      const file = splits[split];
      const rows = file ? await rowsOf(file, row, setup) : [];
      return rows.map((fields) => programmingProblem(specified(fields, language), setup.models));
    },
    usual,
    actor: (models) => programmer(models('actor'), language),
    recorded: (record) => recordedSolution(record, language),
  };
}

const multiplE = (file: string, sha256: string): DataFile => ({
  path: `multipl-e/${file}`,
  official: onGitHub(
    'deepseek-ai/DeepSeek-Coder',
    '2f9fd85927c669dae3c0fbb2d607274023af243e',
    `Evaluation/HumanEval/data/${file}`,
    sha256,
  ),
});

const reflexion = (file: string, sha256: string): DataFile => ({
  path: `reflexion/benchmarks/${file}`,
  official: onGitHub(
    'noahshinn/reflexion',
    '218cf0ef1df84b05ce379dd4a8e47f17766733a0',
    `programming_runs/benchmarks/${file}`,
    sha256,
  ),
});

/** Functions to write from their docstrings (Chen et al., 2021), and their translations (Cassano et al., 2023). */
export const humaneval = translation('humaneval', python, {
  test: {
    path: 'humaneval/HumanEval.jsonl',
    official: onGitHub(
      'openai/human-eval',
      '6d43fb980f9fee3c892a914eda09951f772ad10d',
      'data/HumanEval.jsonl.gz',
      'b796127e635a67f93fb35c04f4cb03cf06f38c8072ee7cee8833d7bee06979ef',
    ),
  },
});

export const humanevalJs = translation('humaneval-js', javascript, {
  test: multiplE('humaneval-js.jsonl', '634e2eee8d6e22de07c121b972207683dd96be76256bf44bdfc1a3386b739287'),
});

export const humanevalTs = translation('humaneval-ts', typescript, {
  test: multiplE('humaneval-ts.jsonl', '4b1af1050c9f226335d54a8c80553c39454a525cace3e67bdcfcc9092ba02637'),
});

export const humanevalRs = translation('humaneval-rs', rust, {
  test: reflexion('humaneval-rs.jsonl', '4541d01176d6fd93e74e732c8ba66081f07217da65d047f560759aa34ea47a01'),
  hardest50: reflexion(
    'humaneval-rs-hardest50.jsonl',
    'bed5824904cb9a6abafc82c2dd131d94c2b7c0b3e85d674ec39c9da4b63d9d50',
  ),
});
