import { conductOf, type Lesson } from '../core/lesson.js';
import type { Proof } from '../core/proof.js';
import type { Store } from '../core/store.js';
import { changesSince, latestRuns } from '../lessons/holdout/set-up.js';

type Internals = 'setUp' | 'tried';
type Without<Each> = Each extends unknown ? Omit<Each, Internals> : never;

export type ShownProof = Without<Proof> & {
  models: readonly string[];
  /** What has changed since: `words`, `model`, `system prompt` or `tools`. Empty while it holds. */
  stale: string[];
};

export function shownProof(proof: Proof, stale: string[] = []): ShownProof {
  const { setUp, tried: _, ...rest } = { tried: [], ...proof };
  return { ...rest, models: setUp.models, stale };
}

/** Oldest first. Each is set against the agent's latest runs, as far as they came after it. */
export async function listProofs(store: Store): Promise<ShownProof[]> {
  const proofs = await store.proofs.list();
  if (proofs.length === 0) return [];
  const [runs, history] = await Promise.all([latestRuns(store), store.lessons.history()]);
  const words = new Map(
    history.flatMap((one) => [one.id, `${one.id} ${one.version}`].map((key) => [key, conductOf(one)])),
  );
  return proofs.map((proof) => {
    const isReworded = proof.lessons.some(
      ({ id, version }) => words.get(`${id} ${version}`) !== words.get(id),
    );
    const changes = changesSince(
      proof.setUp,
      runs.filter(({ at }) => at > proof.at),
    );
    return shownProof(proof, isReworded ? ['words', ...changes] : changes);
  });
}

/** The proof that speaks for a lesson's present words: the latest that settled anything, or else the latest. */
export function proofFor({ id }: Pick<Lesson, 'id'>, proofs: readonly ShownProof[]): ShownProof | undefined {
  const own = proofs.filter(
    ({ lessons, stale }) => lessons.length === 1 && lessons[0]?.id === id && !stale.includes('words'),
  );
  return own.findLast(({ decision }) => decision !== 'open') ?? own.at(-1);
}

export async function withProofs<Each extends Lesson>(
  store: Store,
  lessons: readonly Each[],
): Promise<(Each & { proof?: ShownProof })[]> {
  const proofs = await listProofs(store);
  return lessons.map((lesson) => ({ ...lesson, proof: proofFor(lesson, proofs) }));
}
