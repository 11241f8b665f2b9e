import type { CheckOutcome } from '../../core/intervention.js';
import { inUse, type Lesson, lessonText } from '../../core/lesson.js';
import type { Store } from '../../core/store.js';
import type { Trajectory } from '../../core/trial.js';
import { toolKey } from '../../learn/checks/shell/tool.js';
import { withChecks } from '../../lessons/recall/checks.js';
import { hookFiringsIn } from '../../platform/store/hook-firings.js';

/** What a lesson's present check did in the newest runs. */
export interface CheckRecord extends Record<CheckOutcome, number> {
  id: string;
  text: string;
  /** Why it needs a person's attention. */
  flags: string[];
}

const mostRuns = 2000;
/** A check is flagged from this many cases, where they are also this share of all. */
const often = { cases: 3, share: 0.5 };

export async function checkRecords(store: Store): Promise<CheckRecord[]> {
  const lessons = withChecks(await store.lessons.list(inUse));
  if (lessons.length === 0) return [];
  const tallies = new Map<string, Tally>();
  for (const lesson of lessons) tallies.set(lesson.id, await emptyTally(store, lesson));
  // Newest first, so that `chances` can be read off at each error: a tool that changed of late is then not averaged away.
  for await (const trajectory of newestRuns(store)) {
    for (const tally of tallies.values()) tally.chances += chancesIn(trajectory, tally.lesson);
    for (const { check } of trajectory.interventions ?? []) {
      const tally = check && tallies.get(check.lesson);
      if (!check || !tally?.versions.has(check.version)) continue;
      tally.counts[check.outcome]++;
      const { error } = tally.counts;
      if (check.outcome === 'error' && isOften(error, tally.chances))
        tally.failing = `It could not be evaluated ${error} of the last ${Math.max(error, tally.chances)} times. A tool may have changed.`;
    }
  }
  for (const { lesson, version, outcome } of hookFiringsIn(store.folder)) {
    const tally = tallies.get(lesson);
    if (tally?.versions.has(version)) tally.counts[outcome]++;
  }
  return [...tallies.values()].map(recordOf);
}

interface Tally {
  lesson: Lesson;
  /** Those that have the present check. */
  versions: ReadonlySet<number>;
  counts: Record<CheckOutcome, number>;
  chances: number;
  failing?: string;
}

async function emptyTally({ lessons }: Store, lesson: Lesson): Promise<Tally> {
  const same = (await lessons.versions(lesson.id)).filter(
    ({ check }) => check?.stopWhen === lesson.check?.stopWhen && check?.tool === lesson.check?.tool,
  );
  const counts = { stopped: 0, overridden: 0, approved: 0, recorded: 0, error: 0 };
  return { lesson, versions: new Set(same.map(({ version }) => version)), counts, chances: 0 };
}

const isOften = (cases: number, all: number): boolean => cases >= often.cases && cases >= often.share * all;

function recordOf({ lesson, counts, failing }: Tally): CheckRecord {
  const { stopped, overridden } = counts;
  const flags = [
    isOften(overridden, stopped) &&
      `The agent overrode ${overridden} of its ${stopped} stops. It may be stopping correct calls.`,
    failing,
  ];
  return { id: lesson.id, text: lessonText(lesson), ...counts, flags: flags.flatMap((flag) => flag || []) };
}

/** The calls of its tool, or the turns that the agent ended. */
function chancesIn({ steps }: Trajectory, { check }: Lesson): number {
  if (check?.tool === undefined)
    return steps.filter(({ role, calls }) => role === 'assistant' && !calls?.length).length;
  return steps.reduce(
    (sum, { calls = [] }) => sum + calls.filter(({ name }) => toolKey(name) === toolKey(check.tool)).length,
    0,
  );
}

async function* newestRuns({ traces }: Store): AsyncIterable<Trajectory> {
  let heads: { id: string; at: string }[] = [];
  const newest = () => heads.sort((a, b) => Number(a.at < b.at) - Number(a.at > b.at)).slice(0, mostRuns);
  for await (const { id, at } of traces.heads()) {
    heads.push({ id, at });
    if (heads.length >= 4 * mostRuns) heads = newest();
  }
  const ids = newest().map(({ id }) => id);
  for (let from = 0; from < ids.length; from += 100) {
    const page = ids.slice(from, from + 100);
    const found = new Map<string, Trajectory>();
    for await (const { id, trajectory } of traces.read({ ids: page })) found.set(id, trajectory);
    yield* page.flatMap((id) => found.get(id) ?? []);
  }
}
