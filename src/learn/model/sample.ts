import { diverse, groups, nearest } from '../clustering/index.js';

/** A failed run, as far as choosing needs to know it. */
export interface Failure {
  id: string;
  /** The decisive type that code gave it, if any. */
  finding?: string;
  vector: Float32Array;
  /** What an earlier job did with it: a model read it, or it took another run's labels. */
  state: 'new' | 'read' | 'carried';
}

export interface Sample {
  /** The most useful first, so that a budget that runs out has gone to the largest groups. */
  read: string[];
  /** Runs that take their labels from the most alike of those read. */
  carry: { id: string; from: string }[];
}

const readInGroup = 2;
const mostGroups = 100;

/** Runs with one finding are already alike. Those that code could not explain may be of many kinds. */
const kindsAmong = (count: number, explained: boolean): number =>
  explained ? Math.min(3, Math.ceil(count / 30)) : Math.min(25, Math.ceil(count / 6));

/** A few of each kind of failure. What was read before counts, so new runs cost only if they are of a new kind. */
export function sampleOf(failures: readonly Failure[]): Sample {
  const byFinding = new Map<string | undefined, Failure[]>();
  for (const failure of failures) {
    const alike = byFinding.get(failure.finding) ?? [];
    byFinding.set(failure.finding, alike);
    alike.push(failure);
  }
  const picks = [...byFinding.values()].flatMap(picksAmong).sort((a, b) => b.size - a.size);
  const inTurn = (turn: number): Failure[] =>
    picks.slice(0, mostGroups).flatMap(({ some }) => some[turn] ?? []);
  const chosen = new Set(Array.from({ length: readInGroup }, (_, turn) => inTurn(turn)).flat());
  return {
    read: [...chosen].map(({ id }) => id),
    carry: [...byFinding.values()].flatMap((alike) => carried(alike, chosen)),
  };
}

const vectorsIn = (failures: readonly Failure[]): Float32Array[] => failures.map(({ vector }) => vector);
const count = (failures: readonly Failure[], wanted: Failure['state']): number =>
  failures.filter(({ state }) => state === wanted).length;

/** Borders between groups shift as runs are added, so a group is topped up only if it is mostly new or reads are owed. */
function picksAmong(alike: readonly Failure[]): { size: number; some: Failure[] }[] {
  const most = kindsAmong(alike.length, alike[0]?.finding !== undefined);
  const kinds = groups(vectorsIn(alike), { most }).map((group) => group.map((at) => alike[at] as Failure));
  let owed = kinds.reduce((sum, { length }) => sum + Math.min(length, readInGroup), -count(alike, 'read'));
  return kinds.map((group) => {
    const open = group.filter(({ state }) => state !== 'carried');
    const read = open.flatMap(({ state }, at) => (state === 'read' ? at : []));
    const isNew = count(group, 'new') * 2 > group.length;
    const wanted = Math.min(readInGroup - read.length, isNew ? readInGroup : owed);
    const some = diverse(vectorsIn(open), wanted, read).map((at) => open[at] as Failure);
    owed -= some.length;
    return { size: group.length, some };
  });
}

function carried(alike: readonly Failure[], chosen: ReadonlySet<Failure>): Sample['carry'] {
  const read = alike.filter((failure) => failure.state === 'read' || chosen.has(failure));
  const vectors = vectorsIn(read);
  return alike.flatMap((failure) => {
    if (failure.state !== 'new' || chosen.has(failure)) return [];
    const from = read[nearest(failure.vector, vectors).at];
    return from ? { id: failure.id, from: from.id } : [];
  });
}
