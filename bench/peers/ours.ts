import { spawnSync } from 'node:child_process';
import { type Arm, resultsOf, type Terms, tokensIn } from './arm.js';

function unrepeat({ folder }: Terms, line: string) {
  const words = ['dist/cli/main.js', ...line.split(' '), '--store', `${folder}/store.db`, '--json'];
  const { stdout } = spawnSync(process.execPath, words, {
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: 1e8,
  });
  return JSON.parse(`${stdout}`);
}

const withModel = ({ model }: Terms): string =>
  `--model local:${model} --concurrency ${process.env.UNREPEAT_PARALLEL ?? 8}`;

/** Run, learn, prove with the tokens that are left, and recall: the commands that a user would type. */
export const ourDefault: Arm = async (terms) => {
  const { benchmark, tokens, trainingTasks, testTasks } = terms;
  const run = `run ${benchmark} --method single ${withModel(terms)}`;
  const practice = tokensIn(unrepeat(terms, `${run} --split train --limit ${trainingTasks}`).usage);
  unrepeat(terms, 'learn');
  const proof = unrepeat(
    terms,
    `prove ${benchmark} --split validation ${withModel(terms)} --max-tokens ${tokens - practice}`,
  );
  const lessons = unrepeat(terms, 'lessons list').lessons.map(({ text, status }: Record<string, string>) => ({
    text,
    status,
  }));
  const { results } = unrepeat(terms, `${run} --limit ${testTasks}`);
  return {
    learningTokens: practice + tokensIn(proof.spent),
    notes: { lessons },
    results: resultsOf(results),
  };
};

/** Models spend unlike tokens on a task, so each has its own count of training tasks. */
export const ourMethod =
  (method: string, tasksByModel: Record<string, number>): Arm =>
  async (terms) => {
    const trainingTasks = tasksByModel[terms.model];
    if (!trainingTasks) throw new Error(`Give ${method} a count of tasks for ${terms.model} in index.ts.`);
    const sizes = `--train ${trainingTasks} --limit ${terms.testTasks} --trials 1`;
    const { methods, results } = unrepeat(
      terms,
      `compare ${terms.benchmark} --methods ${method} ${sizes} ${withModel(terms)}`,
    );
    const { usage, tasks, lessons } = methods[0].learning;
    return {
      learningTokens: tokensIn(usage),
      notes: { trainingTasks: tasks, lessons },
      results: resultsOf(results),
    };
  };
