// npx tsx bench/proof.ts [REPEATS]
// How often the proof promotes and retires simulated lessons, with a look after every pair or live run.
// The two sides of a pair are independent, which is the hardest case. "The mean went up" is read once, after all the runs.

import type { Executor } from '../src/core/executor.js';
import { seededRandom } from '../src/core/random.js';
import { LiveExperiment } from '../src/lessons/holdout/experiment.js';
import { decided } from '../src/lessons/holdout/experiments.js';
import { exposureOf } from '../src/lessons/holdout/exposure.js';
import { wilson } from '../src/platform/statistics/wilson.js';
import { control, type ProveUnits, proveOperation } from '../src/prove/operation.js';

const repeats = Number(process.argv[2] ?? 1000);
const without = 0.6;

interface Seen {
  promoted: boolean;
  retired: boolean;
  /** The mean was higher with the lesson after all the runs allowed. */
  meanRose: boolean;
  used: number;
}

/** The first lesson passes at `rate`, and the others are useless. The sides of a pair are independent, which is the hardest case. */
async function paired(seed: number, rate: number, lessons: number, pairs: number): Promise<Seen[]> {
  const random = seededRandom(seed);
  const cases = Array.from({ length: pairs }, (_, at) => `${at}`);
  const ids = Array.from({ length: lessons }, (_, at) => `${at}`);
  const passes = new Map(
    [control, ...ids].map((id) => [id, cases.map(() => random() < (id === '0' ? rate : without))]),
  );
  const units: ProveUnits = {
    plan: async () => ({ arms: ids.map((id) => ({ id, cases })), hasPlacebo: false }),
    attempt: async (place) => ({ passed: passes.get(place.arm)?.[Number(place.case)] ?? null }),
    conclude: async () => null,
  };
  const executor: Executor<ProveUnits> = {
    map: (name, inputs) => Promise.all(inputs.map((input) => units[name](input as never))) as never,
  };
  const total = (id: string): number => passes.get(id)?.filter(Boolean).length ?? 0;
  return (await proveOperation(executor, 1)).conclusions.map(({ arm, decision, cases }) => ({
    promoted: decision === 'helps',
    retired: decision === 'harms',
    meanRose: total(arm) > total(control),
    used: cases.length,
  }));
}

/** `reported` is the chance that a pass gets an outcome. A failure always does. */
function live(seed: number, rate: number, runs: number, holdout: number, reported = 1): Seen[] {
  const random = seededRandom(seed);
  const experiment = new LiveExperiment();
  const seen = { promoted: false, retired: false, used: 0 };
  for (let run = 0; run < runs; run++) {
    const { shown, probability } = exposureOf(`${seed}/${run}`, { id: 'lesson', version: 1 }, holdout);
    const passed = random() < (shown ? rate : without);
    experiment.add({
      side: shown ? 'with' : 'without',
      chances: { with: probability, without: 1 - probability },
      passed: passed && random() >= reported ? null : passed,
    });
    if (seen.retired) continue;
    // A proven lesson stays under the holdout, so it can still be retired.
    const decision = decided([{ experiment }])[0]?.decision;
    if (!seen.promoted) seen.used++;
    seen.promoted ||= decision === 'helps';
    seen.retired = decision === 'harms';
  }
  return [{ ...seen, meanRose: experiment.difference > 0 }];
}

const first = async (all: Promise<Seen[]>): Promise<Seen[]> => (await all).slice(0, 1);
const worlds: Record<string, (seed: number) => Seen[] | Promise<Seen[]>> = {
  'Useless, 250 pairs': (seed) => paired(seed, 0.6, 1, 250),
  'Any of ten useless, 250 pairs': (seed) => paired(seed, 0.6, 10, 250),
  'Useless, 1,000 live runs': (seed) => live(seed, 0.6, 1000, 0.5),
  'The same, half of the passes unreported': (seed) => live(seed, 0.6, 1000, 0.5, 0.5),
  '60% to 80%, alone, 150 pairs': (seed) => paired(seed, 0.8, 1, 150),
  '60% to 80%, among ten, 250 pairs': (seed) => first(paired(seed, 0.8, 10, 250)),
  '60% to 70%, alone, 600 pairs': (seed) => paired(seed, 0.7, 1, 600),
  '60% to 40%, 500 live runs': (seed) => live(seed, 0.4, 500, 0.5),
  'The same, 1,500 runs, a tenth withheld': (seed) => live(seed, 0.4, 1500, 0.1),
};

console.log('| Lesson | Promoted | Retired | "The mean went up" | Median runs |\n|---|--:|--:|--:|--:|');
for (const [at, [name, world]] of Object.entries(worlds).entries()) {
  const results: Seen[][] = [];
  // Neighbouring seeds give unrelated streams, since the generator steps by a large odd number.
  for (let repeat = 0; repeat < repeats; repeat++) results.push(await world(at * repeats + repeat));
  const rates = (['promoted', 'retired', 'meanRose'] as const).map((key) => {
    const count = results.filter((all) => all.some((one) => one[key])).length;
    const { low, high } = wilson(count, repeats);
    const [rate, from, to] = [count / repeats, low, high].map((share) => (100 * share).toFixed(1));
    return `${rate}% (${from}–${to})`;
  });
  const used = results.map((all) => all[0]?.used ?? 0).sort((a, b) => a - b);
  console.log(`| ${[name, ...rates, used[repeats >> 1]].join(' | ')} |`);
}
