import { fingerprint } from '../core/json.js';
import type { Lesson } from '../core/lesson.js';
import { once } from '../core/once.js';
import type { PairedProof } from '../core/proof.js';
import { readTaxonomy } from '../learn/taxonomy/index.js';
import { actOn } from '../lessons/holdout/act-on.js';
import { advisedOf, withChecks } from '../lessons/recall/checks.js';
import { adviceFrom, adviceOf } from '../lessons/recall/index.js';
import { journalKey } from '../platform/models/journalled.js';
import type { CaseRunner, Offer, Treatment } from './case-runner.js';
import { control, type ProveUnits, placebo } from './operation.js';
import { figuresOf } from './proof-of.js';
import { defaultPairs, type ProveSettings } from './settings.js';
import { sourcesOf } from './sources.js';
import type { Attempts } from './tasks/attempts.js';
import type { ProofContext } from './tasks/on-tasks.js';

/** A lesson or a set, in the words that it had when the job began. */
export interface Arm extends Offer {
  id: string;
  lessons: Lesson[];
}

/** True of any work, and no help with it. */
const placeboLesson = {
  when: 'you are given a request',
  rule: 'bear in mind that requests come from different people at different times, and that some are longer than others.',
};

/** With no passed run to break, a mere nudge would be proven, so a lesson then has to beat one. */
export const hasPlacebo = (arms: readonly Arm[], { placebo: isAsked }: ProveSettings): boolean =>
  Boolean(isAsked) || arms.some(({ hasOnlyMistakes }) => hasOnlyMistakes);

export const proofKey = (arm: string): string => journalKey('proof', arm);

/** The plan is journalled, since the job's own decisions change the lessons that would be chosen. */
export function armsOf(
  runner: CaseRunner,
  { store, job, settings }: ProofContext,
  choose: () => Promise<Lesson[]>,
): Promise<Arm[]> {
  return once(job.journal, journalKey('arms'), async () => {
    const chosen = await choose();
    const groups = settings.together ? [chosen] : chosen.map((lesson) => [lesson]);
    const subjects = [];
    for (const lessons of groups) subjects.push({ lessons, sources: await sourcesOf(store, lessons) });
    return (await runner.offers(subjects)).map((offer, at) => {
      const lessons = groups[at] ?? [];
      const cases = offer.cases.slice(
        0,
        Math.min(settings.pairs ?? defaultPairs, settings.limit ?? Infinity),
      );
      const actions = offer.actions.filter((id) => cases.includes(id));
      return { ...offer, cases, actions, lessons, id: settings.together ? '(set)' : (lessons[0]?.id ?? '') };
    });
  });
}

export function proveUnits(
  arms: readonly Arm[],
  way: CaseRunner['way'],
  attempts: Attempts,
  { store, job, settings }: ProofContext,
): ProveUnits {
  const lessonsOf = (arm: string): Lesson[] => arms.find(({ id }) => id === arm)?.lessons ?? [];
  const treatmentOf = (arm: string): Treatment => ({
    checks: withChecks(lessonsOf(arm)),
    advise(input, runsChecks) {
      const told = advisedOf(lessonsOf(arm), runsChecks);
      if (lessonsOf(arm).length > 1) return adviceFrom(told, input);
      return adviceOf(arm === placebo ? [placeboLesson] : told, input);
    },
  });

  return {
    plan: async () => ({
      arms: arms.map(({ id, cases, actions }) => ({ id, cases, actions })),
      hasPlacebo: hasPlacebo(arms, settings),
    }),

    async attempt(place) {
      const made = await attempts.make(place, treatmentOf(place.arm));
      return 'error' in made ? made : { passed: made.passed, needs: made.needs };
    },

    async conclude(conclusion) {
      const { arm, cases } = conclusion;
      if (cases.length === 0) return null;
      const pairs = [];
      for (const id of cases) {
        const side = (name: string) => attempts.read({ arm: name, case: id });
        const sham = hasPlacebo(arms, settings) ? await side(placebo) : undefined;
        pairs.push({ with: await side(arm), without: await side(control), placebo: sham });
      }
      const proof: PairedProof = {
        id: fingerprint([job.id, arm], 12),
        at: new Date().toISOString(),
        way,
        ...figuresOf(lessonsOf(arm), pairs, conclusion, await readTaxonomy(store)),
      };
      await job.journal.write(proofKey(arm), proof);
      if (!settings.readOnly) await actOn(store, proof);
      return proof.id;
    },
  };
}
