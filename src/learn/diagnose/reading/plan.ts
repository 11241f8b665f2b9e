import { fingerprint } from '../../../core/json.js';
import { best, unique } from '../../../core/lists.js';
import { diverse, groups, similarity, vectorsOf } from '../../clustering/index.js';
import { groupedBy } from '../../examine/lookups.js';
import { type ModelContext, readerOf } from '../../model/context.js';
import { type Candidate, candidatesIn } from './candidates.js';

/** The ids of runs that are read together, and of like runs that passed. */
export interface ReadingPlan {
  runs: string[];
  passed: string[];
  hasVerdict: boolean;
}

type Placed = Candidate & { vector: Float32Array };

const defaultBudget = 200;
const journalKey = fingerprint('reading plans');

/** Short runs share a request, where the model has the room. */
const sharing = { runs: 8, runTokens: 3500, leastContext: 64_000, passedRuns: 4 };

/**
 * Every run that is not read yet, up to the budgets, and past them a varied sample. A job that goes on keeps
 * its choice, since a batch has to be asked the same requests again.
 */
export async function plansFor(context: ModelContext): Promise<ReadingPlan[]> {
  const { journal, exhaustive, read = defaultBudget, judge = defaultBudget } = context;
  const earlier = ((await journal?.read(journalKey)) as { value?: ReadingPlan[] } | undefined)?.value ?? [];
  const planned = new Set(earlier.flatMap(({ runs }) => runs));
  const { unread, passes } = await candidatesIn(context);
  const passed = await placed(unread.length > 0 ? passes : [], context);
  const plans = [...earlier];
  for (const hasVerdict of [true, false]) {
    const used = earlier.filter((plan) => plan.hasVerdict === hasVerdict).flatMap(({ runs }) => runs);
    const budget = exhaustive ? Infinity : (hasVerdict ? read : judge) - used.length;
    const open = unread.filter((run) => run.hasVerdict === hasVerdict && !planned.has(run.id));
    if (budget <= 0 || open.length === 0) continue;
    const chosen = sampleOf(await placed(open, context), budget);
    const canShare = readerOf(context, hasVerdict).contextSize >= sharing.leastContext;
    for (const runs of together(chosen, canShare))
      plans.push({ runs: runs.map(({ id }) => id), passed: likePasses(runs, passed), hasVerdict });
  }
  if (plans.length > earlier.length) await journal?.write(journalKey, plans);
  const isUnread = new Set(unread.map(({ id }) => id));
  return plans.filter(({ runs }) => runs.some((id) => isUnread.has(id)));
}

async function placed(runs: readonly Candidate[], { scope, embedder }: ModelContext): Promise<Placed[]> {
  const gists = runs.map(({ gist }) => gist);
  const vectors = await vectorsOf(gists, scope, embedder);
  return runs.map((run, at) => ({ ...run, vector: vectors[at] as Float32Array }));
}

const vectorsIn = (runs: readonly Placed[]): Float32Array[] => runs.map(({ vector }) => vector);

const sampleOf = (runs: Placed[], budget: number): Placed[] =>
  runs.length <= budget ? runs : diverse(vectorsIn(runs), budget).map((at) => runs[at] as Placed);

/** Like runs go together, so that what they have in common can be seen. */
function together(runs: readonly Placed[], canShare: boolean): Placed[][] {
  const isShort = ({ tokens, hasImages }: Placed): boolean =>
    canShare && tokens <= sharing.runTokens && !hasImages;
  const bySetUp = groupedBy(runs.filter(isShort), ({ setUp }) => setUp);
  const shared = [...bySetUp.values()].flatMap((alike) => {
    const count = Math.ceil(alike.length / sharing.runs);
    const ordered = groups(vectorsIn(alike), { most: count }).flatMap((group) =>
      group.map((at) => alike[at] as Placed),
    );
    const edge = (at: number): number => Math.round((at * alike.length) / count);
    return Array.from({ length: count }, (_, at) => ordered.slice(edge(at), edge(at + 1)));
  });
  return [...shared, ...runs.filter((run) => !isShort(run)).map((run) => [run])];
}

/** For each run, a passed trial of its task, or else the passed run of the same agent that is most like it. */
function likePasses(runs: readonly Placed[], passed: readonly Placed[]): string[] {
  const nearest = runs.flatMap((run) => {
    const likeness = (other: Placed): number =>
      Number(other.task === run.task) + similarity(run.vector, other.vector);
    const found = best(
      passed.filter(({ setUp, task }) => setUp === run.setUp || task === run.task),
      likeness,
    );
    return found?.id ?? [];
  });
  return unique(nearest).slice(0, sharing.passedRuns);
}
