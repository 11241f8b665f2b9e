import type { Caps } from '../../src/core/job.js';
import type { Account } from '../../src/platform/jobs/account.js';
import type { JobState } from '../../src/server/jobs/watched.js';
import { useView, type View } from '../api.js';
import { compact, counted, dollars } from '../format.js';

export type Jobs = View<'jobs'>;

export const isUnderWay = (job?: JobState<unknown>): boolean =>
  job?.status === 'running' || job?.status === 'stopping';

const paces = { never: () => 0, quick: () => 700, slow: () => 4000 };

/** A view that is read more often while a job in it runs, from the moment that one is seen to. */
export function useWatched<Name extends 'jobs' | 'proofs/{id}'>(name: Name, id?: string) {
  const { round, proof }: Partial<Jobs> = useView(name, { id, every: paces.never }).data ?? {};
  return useView(name, { id, every: isUnderWay(round) || isUnderWay(proof) ? paces.quick : paces.slow });
}

export const useJobs = () => useWatched('jobs');

/** It completes "learning". */
export const withModel = (model: string): string => (model === 'none' ? 'with no model' : `with ${model}`);

export function spentText(spent: Account): string {
  const parts = Object.values(spent);
  const total = (of: (part: Account[string]) => number): number =>
    parts.reduce((sum, part) => sum + of(part), 0);
  const tokens = total(({ inputTokens, outputTokens }) => inputTokens + outputTokens);
  const hasPrice = parts.length > 0 && parts.every(({ cost }) => cost !== null);
  const figures = [
    counted(
      total(({ calls }) => calls),
      'call',
    ),
    `${compact(tokens)} tokens`,
    hasPrice && dollars(total(({ cost }) => cost ?? 0)),
  ];
  return figures.filter(Boolean).join(' · ');
}

/** Empty where the server has none. */
export function capText({ maxCost, maxTokens }: Caps): string {
  const caps = [
    maxCost !== undefined && dollars(maxCost),
    maxTokens !== undefined && `${compact(maxTokens)} tokens`,
  ];
  return caps.filter(Boolean).join(' or ');
}
