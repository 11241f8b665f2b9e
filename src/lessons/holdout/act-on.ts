import { conductOf, inUse, type Lesson } from '../../core/lesson.js';
import type { Lift, Proof } from '../../core/proof.js';
import type { Store } from '../../core/store.js';
import { pointsText } from '../../platform/statistics/points.js';

/** In percentage points, such as `+10 (-4 to +23)`. */
export const liftText = ({ difference, low, high }: Lift): string =>
  `${pointsText(difference)} (${pointsText(low)} to ${pointsText(high)})`;

function reasonFor(proof: Proof): string {
  const change = `by ${liftText(proof.lift)} points`;
  if (proof.way !== 'live') {
    const what = proof.way === 'replay' ? 'In replay it changed right steps' : 'On tasks it changed success';
    return `${what} ${change}: of ${proof.pairs}, it fixed ${proof.fixed.length} and broke ${proof.broken.length}.`;
  }
  const { passed, outcomes, missing, bias } = proof;
  const doubt = bias === 'none' ? '' : ` ${missing.with + missing.without} missing outcomes could bias this.`;
  return `On live traffic it changed success ${change}: ${passed.with} of ${outcomes.with} passed with it, and ${passed.without} of ${outcomes.without} without.${doubt}`;
}

/** The status that a decision gives a lesson, where it gives it another. Only a person retires a pinned one. */
export function statusAfter({ decision }: Pick<Proof, 'decision'>, { status, pinned }: Lesson) {
  if (!inUse.includes(status)) return undefined;
  if (decision === 'helps' && status !== 'proven') return 'proven';
  return decision === 'harms' && !pinned ? 'retired' : undefined;
}

/**
 * Keeps the proof, and promotes or retires its lesson. Doing it twice changes nothing. A set's proof changes
 * no status, since a useless lesson could ride along, and neither does one of words that have since changed.
 */
export async function actOn(
  { lessons, proofs }: Pick<Store, 'lessons' | 'proofs'>,
  proof: Proof,
): Promise<void> {
  await proofs.put(proof);
  const [only, ...others] = proof.lessons;
  if (!only || others.length > 0) return;
  const versions = await lessons.versions(only.id);
  const tested = versions.find(({ version }) => version === only.version);
  const latest = versions.at(-1);
  if (!tested || !latest || conductOf(tested) !== conductOf(latest)) return;
  const status = statusAfter(proof, latest);
  if (status) await lessons.edit(latest, { status, reason: reasonFor(proof) });
}
