import type { Executor } from '../../core/executor.js';
import { best } from '../../core/lists.js';
import type { Store } from '../../core/store.js';
import { isCodingLog } from '../../traces/coding-logs.js';
import type { CommonTextFor } from '../common-text/index.js';
import type { Batch } from '../examine/examiner.js';
import { groupedBy } from '../examine/lookups.js';
import type { Examination } from '../examine/phase.js';
import type { ToolGuide } from '../examine/tool-guide.js';
import { tracesOf } from '../traces-of.js';
import { casesIn } from './cases.js';
import { type KeptStumbles, keepLessons, mostLessons, type ToKeep } from './keep.js';
import { type Measured, measured } from './measure.js';
import { isDevelopersOwn, type Proposal, proposalsFor } from './proposals.js';
import { stumblesIn } from './stumbles-in.js';
import { costOf, mergeTallies, type Tally, wasteOf } from './tally.js';

interface Tallied {
  tallies: Tally[];
  /** For each tool, the runs in which it gave an address that worked. */
  lookups: [tool: string, runs: number][];
}

export type StumbleUnits = {
  tallyStumbles(batch: Batch): Promise<Tallied>;
  mendStumble(input: { tally: Tally; guide: ToolGuide; lookup?: string }): Promise<Proposal[]>;
  measureStumbles(input: { proposals: Proposal[]; guide: ToolGuide }): Promise<Measured[]>;
  keepStumbles(input: ToKeep): Promise<KeptStumbles>;
};

const mostKinds = 30;
const talliesAtOnce = 2000;

/** The stumbles that recur, the costliest first, each with a lesson where its mend recurs too. It stores nothing. */
export async function findStumbles(
  executor: Executor<StumbleUnits>,
  { batches, survey: { guide } }: Pick<Examination, 'batches'> & { survey: { guide: ToolGuide } },
): Promise<Measured[]> {
  const tallied = await executor.map('tallyStumbles', batches);
  const recurring = mergeTallies(tallied.flatMap(({ tallies }) => tallies))
    .filter(({ sample }) => sample.length >= 2)
    .sort((a, b) => costOf(b) - costOf(a))
    .slice(0, mostKinds);
  const lookup = usualLookup(tallied);
  const proposed = await executor.map(
    'mendStumble',
    recurring.map((tally) => ({ tally, guide, lookup })),
  );
  const proposals = proposed.flat();
  const mended = proposals.filter(({ draft }) => draft);
  // With no lesson there is nothing to test, and the tally of its kind is its own.
  const [tested = []] = await executor.map(
    'measureStumbles',
    mended.length > 0 ? [{ proposals: mended, guide }] : [],
  );
  const others = recurring.flatMap(({ runs, subAgents, steps, tokens }, at) =>
    (proposed[at] ?? []).flatMap((proposal) =>
      proposal.draft ? [] : { ...proposal, runs, subAgents, steps, tokens },
    ),
  );
  return [...tested, ...others].sort((a, b) => costOf(b) - costOf(a));
}

function usualLookup(tallied: readonly Tallied[]): string | undefined {
  const byTool = groupedBy(
    tallied.flatMap(({ lookups }) => lookups),
    ([tool]) => tool,
  );
  const totals = [...byTool].map(([tool, counts]) => ({
    tool,
    runs: counts.reduce((sum, [, runs]) => sum + runs, 0),
  }));
  return best(
    totals.filter(({ runs }) => runs >= 2),
    ({ runs }) => runs,
  )?.tool;
}

/** The failure types whose error a stumble's lesson mends, so that they need none that only quotes it. */
export const mendedTypes = (stumbles: readonly Measured[]): string[] =>
  stumbles
    .filter(({ draft }) => draft)
    .slice(0, mostLessons)
    .flatMap(({ types }) => types);

export async function keepStumbles(
  executor: Executor<StumbleUnits>,
  found: ToKeep['found'],
  taughtBy: ToKeep['taughtBy'],
  places = mostLessons,
): Promise<KeptStumbles | undefined> {
  const [kept] = await executor.map('keepStumbles', [
    { found, taughtBy, places: Math.min(places, mostLessons) },
  ]);
  return kept;
}

export function stumbleUnits(store: Store, commonText: CommonTextFor): StumbleUnits {
  return {
    tallyStumbles: (batch) => tallied(store, batch),

    async mendStumble({ tally, guide, lookup }) {
      const traces = await tracesOf(
        store,
        tally.sample.map(({ id }) => id),
      );
      const cases = traces.flatMap((trace) => casesIn(trace, tally.kind, guide));
      const isOwn = traces.every(({ source }) => isDevelopersOwn(source));
      return proposalsFor(cases, isOwn ? undefined : await commonText(traces), lookup);
    },

    measureStumbles: ({ proposals, guide }) => measured(store, proposals, guide),
    keepStumbles: (input) => keepLessons(store, input),
  };
}

async function tallied(store: Store, { stretch, guide }: Batch): Promise<Tallied> {
  let tallies: Tally[] = [];
  const lookups = new Map<string, number>();
  for await (const trace of store.traces.read({ stretch })) {
    const run = stumblesIn(trace, guide);
    // A developer's sessions may all open with the same words.
    const sample = [{ id: trace.id, origin: isCodingLog(trace.source) ? trace.id : trace.taskKey }];
    for (const [kind, alike] of groupedBy(run.stumbles, ({ kind }) => kind))
      tallies.push({ kind, ...wasteOf(alike, trace), sample });
    for (const tool of run.lookups) lookups.set(tool, (lookups.get(tool) ?? 0) + 1);
    if (tallies.length >= talliesAtOnce) tallies = mergeTallies(tallies);
  }
  return { tallies: mergeTallies(tallies), lookups: [...lookups] };
}
