import type { StoredTrace } from '../../../core/store.js';
import { conductOf } from '../../../core/trial.js';
import { type Lead, type Recipe, said } from '../recipe.js';

const mostPairs = 4;

const returnOf = ({ verdict }: StoredTrace): number =>
  verdict?.passed ? 1 + (verdict.score ?? 1) : (verdict?.score ?? 0);

/** Retroformer (Yao et al., 2023) with DPO in place of PPO, as SaMuLe compares with it. */
export const retroformer: Recipe = {
  name: 'retroformer',
  summary: 'DPO: of two reflections on one failure, prefer the one whose retry did better.',
  remedy: 'Gather pairs with: unrepeat run TASKS --method sample-reflections --trials 5',
  learningRate: 1e-4,

  leads: async (trials) =>
    trials
      .filter(({ verdict }) => verdict?.passed === false)
      .flatMap((failure): (Lead | string)[] => {
        const tried = triedOn(failure, trials);
        const pairs = tried.flatMap((better) =>
          tried
            .filter((worse) => worse.mean < better.mean)
            .map((worse) => ({
              better: better.reflection,
              worse: worse.reflection,
              gap: better.mean - worse.mean,
            })),
        );
        const widest = pairs.sort((a, b) => b.gap - a.gap).slice(0, mostPairs);
        if (tried.length > 1 && pairs.length === 0) return ['whose retries all did equally well'];
        return widest.map(({ better, worse }) => ({ failure, better, worse }));
      }),

  rows: ({ prompt, better, worse }) => [{ prompt, chosen: [said(better)], rejected: [said(worse)] }],
};

/** Each reflection on a failure, with the mean return of its retries. They share a start, so that ranks their gains. */
function triedOn({ trajectory }: StoredTrace, trials: readonly StoredTrace[]) {
  const conduct = conductOf(trajectory);
  const retries = trials.flatMap((trial) => {
    const { retry } = trial.source;
    const counts =
      retry?.of === conduct && !retry.reflection.micro && typeof trial.verdict?.passed === 'boolean';
    return counts ? { reflection: retry.reflection, outcome: returnOf(trial) } : [];
  });
  return [...new Map(retries.map(({ reflection }) => [reflection.text, reflection])).values()].map(
    (reflection) => {
      const own = retries.filter((retry) => retry.reflection.text === reflection.text);
      return { reflection, mean: own.reduce((sum, { outcome }) => sum + outcome, 0) / own.length };
    },
  );
}
