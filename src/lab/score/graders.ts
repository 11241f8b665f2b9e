import { UnrepeatError, UsageError } from '../../core/errors.js';
import type { Evaluator } from '../../core/roles.js';
import type { Benchmark, Problem, Setup } from '../benchmarks/benchmark.js';
import { MissingData } from '../benchmarks/data-file.js';
import type { Recorded } from './answers.js';

export interface Case extends Recorded {
  asked: Problem['task'];
  grader: Evaluator;
}

/** Reads the splits in turn, until every answer has its task. A split that nobody needs may be absent. */
export async function withGraders(
  answers: readonly Recorded[],
  benchmark: Benchmark,
  setup: Setup & { split?: string },
): Promise<Case[]> {
  const known = new Map<string, Problem>();
  const isLacking = (): boolean => answers.some(({ grade, task }) => !grade && !known.has(task));
  const absent: MissingData[] = [];
  for (const split of setup.split === undefined ? benchmark.splits : [setup.split]) {
    if (!isLacking()) break;
    const problems = await benchmark.problems(split, setup).catch((error: unknown) => {
      if (!(error instanceof MissingData)) throw error;
      absent.push(error);
      return [];
    });
    for (const problem of problems) {
      for (const key of [problem.task.id, problem.task.input.trim()])
        if (!known.has(key)) known.set(key, problem);
    }
  }
  if (isLacking() && absent[0]) throw absent[0];
  return answers.map((answer) => ({ ...answer, ...graderOf(answer, known, benchmark) }));
}

function graderOf(
  { task, grade, file, line }: Recorded,
  known: ReadonlyMap<string, Problem>,
  { name }: Benchmark,
): Pick<Case, 'asked' | 'grader'> {
  if (grade) return { asked: { id: task, input: '' }, grader: grade };
  const problem = known.get(task);
  if (!problem) {
    const [example] = known.keys();
    throw new UnrepeatError(
      `${file}:${line} answers "${task.slice(0, 80)}", which is not a task of ${name}. Its ids look like ${example}.`,
    );
  }
  if (problem.grade || !problem.environment || problem.byOutput || problem.reference?.output !== undefined) {
    return { asked: problem.task, grader: problem.grade ?? problem.check };
  }
  throw new UsageError(
    `${name} grades what an agent did, which an output alone does not show. Use run with --actor.`,
  );
}
