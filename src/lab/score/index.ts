import { toAttempt } from '../../core/agent.js';
import { UsageError } from '../../core/errors.js';
import { trajectoryOf } from '../../core/roles.js';
import type { Scope } from '../../core/scope.js';
import type { Verdict } from '../../core/trial.js';
import { inProcess } from '../../platform/jobs/in-process.js';
import { type PassK, passK } from '../../platform/statistics/pass-k.js';
import type { Benchmark, Setup } from '../benchmarks/benchmark.js';
import { benchmarks } from '../benchmarks/index.js';
import { toEvaluator } from '../evaluators/check.js';
import { type ConstraintRates, constraintRates } from '../measures/constraints.js';
import { importModule, isModule } from '../run/user-module.js';
import { answersBy, answersIn, type Recorded } from './answers.js';
import { type Case, withGraders } from './graders.js';

export interface ScoreSettings {
  /** A benchmark's name, or a module that exports one. */
  benchmark: string;
  /** With none, the answers that come with the data set. */
  files: readonly string[];
  data?: string;
  /** Without one, a task may be in any split. */
  split?: string;
  /** Only this author's answers, where records hold several. */
  by?: string;
  limit?: number;
  concurrency?: number;
}

export interface ScoreResult
  extends Pick<Recorded, 'task' | 'file' | 'line' | 'by'>,
    Pick<Verdict, 'passed' | 'score' | 'feedback' | 'constraints' | 'unchecked'> {}

/** The answers of one author in one file. */
export interface AnswerSet extends Pick<Recorded, 'file' | 'by'> {
  total: number;
  passed: number;
  constraints?: ConstraintRates;
  passK?: PassK[];
}

export interface ScoreReport {
  total: number;
  passed: number;
  sets: AnswerSet[];
  /** In the order of the input. */
  results: ScoreResult[];
}

/** Grades recorded answers afresh. Any verdict that the files hold is ignored, and nothing is stored. */
export async function score(settings: ScoreSettings, scope: Scope): Promise<ScoreReport> {
  const benchmark = await benchmarkNamed(settings.benchmark);
  const setup = setupFor(benchmark, settings, scope);
  const answers: Recorded[][] = [];
  for (const file of await filesOf(benchmark, settings, setup))
    answers.push(await answersIn(file, benchmark, setup));
  const chosen = answersBy(answers.flat(), settings.by).slice(0, settings.limit);
  const cases = await withGraders(chosen, benchmark, setup);

  let done = 0;
  async function grade({ asked, grader, output, file, line, by }: Case): Promise<ScoreResult> {
    scope.signal.throwIfAborted();
    const verdict = await toEvaluator(grader)(trajectoryOf(asked, toAttempt(asked, output)), scope);
    const { passed, score, feedback, constraints, unchecked } = verdict;
    done++;
    scope.emit({ type: 'progress', label: 'answers', done, total: cases.length });
    return { task: asked.id, passed, file, line, by, score, feedback, constraints, unchecked };
  }
  const results = await inProcess({ grade }, settings.concurrency ?? 4).map('grade', cases);
  const sets = grouped(results, ({ file, by }) => JSON.stringify([file, by])).map(setOf);
  return { ...counts(results), sets, results };
}

async function benchmarkNamed(name: string): Promise<Benchmark> {
  const found = isModule(name) ? (await importModule(name)).benchmark : await benchmarks.get(name)?.();
  if (found) return found;
  throw new UsageError(
    `There is no benchmark "${name}". Choose from: ${[...benchmarks.keys()].join(', ')}, or name a module that exports \`benchmark\`.`,
  );
}

function setupFor({ name, splits }: Benchmark, { data, split }: ScoreSettings, scope: Scope) {
  if (split !== undefined && !splits.includes(split))
    throw new UsageError(`${name} has no split "${split}". Choose from: ${splits.join(', ')}.`);
  const models: Setup['models'] = () => {
    throw new UsageError(`${name} needs a model to grade, and score uses none.`);
  };
  return { models, data, split, scope };
}

async function filesOf(benchmark: Benchmark, { files }: ScoreSettings, setup: Setup) {
  if (files.length > 0) return files;
  if (benchmark.ownAnswers) return [await benchmark.ownAnswers(setup)];
  throw new UsageError(`${benchmark.name} comes with no recorded answers. Name a file of them.`);
}

function setOf(results: readonly ScoreResult[]): AnswerSet {
  const { file, by } = results[0] as ScoreResult;
  const tasks = grouped(results, ({ task }) => task).map((runs) => runs.map(({ passed }) => passed === true));
  return { file, by, ...counts(results), constraints: constraintRates(results), passK: passK(tasks) };
}

const counts = (results: readonly ScoreResult[]): Pick<AnswerSet, 'total' | 'passed'> => ({
  total: results.length,
  passed: results.filter(({ passed }) => passed).length,
});

function grouped(results: readonly ScoreResult[], keyOf: (result: ScoreResult) => string): ScoreResult[][] {
  const groups = new Map<string, ScoreResult[]>(results.map((result) => [keyOf(result), []]));
  for (const result of results) groups.get(keyOf(result))?.push(result);
  return [...groups.values()];
}
