import type { Lesson } from '../core/lesson.js';
import { unique } from '../core/lists.js';
import type { PairedProof, Sides } from '../core/proof.js';
import type { Taxonomy } from '../learn/taxonomy/index.js';
import { setUpOf } from '../lessons/holdout/set-up.js';
import { mean } from '../platform/statistics/paired-interval.js';
import type { Attempt } from './case-runner.js';
import type { Conclusion } from './operation.js';
import { changesIn, gain, type Pair, PairedExperiment } from './paired.js';

const mostBreakages = 8;

export type Figures = Omit<PairedProof, 'id' | 'at' | 'way'>;

/** All that is reported of one arm's pairs, which come in the order tried. */
export function figuresOf(
  lessons: readonly Lesson[],
  pairs: readonly Pair<Attempt>[],
  { decision, among }: Pick<Conclusion, 'decision' | 'among'>,
  taxonomy: Taxonomy,
): Figures {
  const experiment = pairs.reduce((sum, pair) => sum.add(pair), new PairedExperiment());
  const { test, overPlacebo, p } = experiment;
  const each = (of: (attempts: Attempt[]) => number): Sides => ({
    with: of(pairs.map((pair) => pair.with)),
    without: of(pairs.map((pair) => pair.without)),
  });
  const where = (is: (control: Attempt) => boolean) => changesIn(pairs.filter(({ without }) => is(without)));
  const changed = (sign: number) => pairs.filter((pair) => gain(pair.with, pair.without) === sign);

  const hasMistake = mistakeTest(lessons, taxonomy);
  const lift = test.lift(mean(pairs.map((pair) => gain(pair.with, pair.without))));
  const isHeld = decision === 'open' && lift.difference > 0 && experiment.blocksActions;
  const needed = [test, overPlacebo ?? test].map((one) => one.stillNeeded(among) ?? Infinity);

  return {
    lessons: lessons.map(({ id, version }) => ({ id, version })),
    decision,
    lift,
    p,
    held: isHeld ? 'It breaks more than it fixes where an action is needed.' : undefined,
    needed: decision === 'open' && !isHeld && Math.max(...needed) < Infinity ? Math.max(...needed) : null,
    pairs: pairs.length,
    passed: each((attempts) => attempts.filter(({ passed }) => passed).length),
    fixed: changed(1).map(({ without }) => without.name),
    broken: changed(-1).map(({ without }) => without.name),
    unclear: pairs.filter((pair) => pair.with.passed === null || pair.without.passed === null).length,
    needs: {
      action: where(({ needs }) => needs === 'action'),
      refusal: where(({ needs }) => needs === 'refusal'),
    },
    moments: pairs[0]?.without.recorded && {
      failed: where(({ recorded }) => recorded === 'failed'),
      passed: where(({ recorded }) => recorded === 'passed'),
    },
    mistakes: hasMistake && each((attempts) => attempts.filter(hasMistake).length),
    tokens: each((attempts) => Math.round(mean(attempts.map(({ tokens }) => tokens)))),
    overPlacebo: overPlacebo?.lift(mean(pairs.map((pair) => gain(pair.with, pair.placebo ?? pair.with)))),
    setUp: setUpOf(pairs.map(({ without }) => without.makeup)),
    breakages: changed(-1)
      .slice(0, mostBreakages)
      .map((pair) => ({ input: pair.without.input, with: pair.with.conduct, without: pair.without.conduct })),
    tried: unique(pairs.flatMap(({ without }) => without.marks)),
  };
}

/** Whether an attempt shows a failure type that the lessons are against. Nothing where they name no type. */
function mistakeTest(
  lessons: readonly Lesson[],
  taxonomy: Taxonomy,
): ((attempt: Attempt) => boolean) | undefined {
  const current = (type?: string): string | undefined => taxonomy.type(type)?.id ?? type;
  const aims = lessons.flatMap(({ type }) => current(type) ?? []);
  if (aims.length === 0) return undefined;
  return ({ types }) => types.some((type) => aims.includes(current(type) ?? ''));
}
