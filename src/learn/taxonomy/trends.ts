import { fisher } from '../../platform/statistics/fisher.js';
import { holm } from '../../platform/statistics/holm.js';
import type { Side, Slice, Slicing } from './slices.js';
import type { Taxonomy } from './taxonomy.js';

/** How a type stands in one slice, against all the other runs. */
export interface Trend {
  type: string;
  name: string;
  slice: string;
  /** `new` and `unseen` state only that one side has no such run. The other three are more than chance. */
  change: 'new' | 'rising' | 'falling' | 'gone' | 'unseen';
  inside: { count: number; runs: number };
  outside: { count: number; runs: number };
  /** Adjusted for every comparison made. */
  p: number;
  significant: boolean;
}

export interface Trends extends Slicing {
  /** The largest few, the earliest first, with their runs by type. */
  slices: { name: string; runs: number; counts: Record<string, number> }[];
  /** Names of the slices that were tested. None, where there was nothing to set them against. */
  tested: string[];
  changes: Trend[];
}

const level = 0.05;
const mostShown = 6;

export function trendsOf(all: readonly Slice[], slicing: Slicing, taxonomy: Taxonomy): Trends {
  const only = slicing.since ? 'since' : slicing.only;
  const weight = ({ name, inside }: Slice): number => (name === only ? Infinity : inside.size.runs);
  const slices = all
    .toSorted((a, b) => weight(b) - weight(a))
    .slice(0, mostShown)
    .sort((a, b) => a.first.localeCompare(b.first) || a.name.localeCompare(b.name));
  const tested = toTest(slices, only).filter(({ outside }) => outside.size.runs > 0);
  const pairs = tested.flatMap((slice) => [...slice.outside.types.keys()].map((type) => ({ slice, type })));
  const adjusted = holm(pairs.map(({ slice, type }) => chanceOf(type, slice)));
  const changes = pairs.flatMap(({ slice, type }, at) => {
    const p = adjusted[at] ?? 1;
    const change = changeOf(type, slice, p < level);
    if (!change) return [];
    const side = (runs: Side): Trend['inside'] => ({ count: runs.of(type).runs, runs: runs.size.runs });
    const sides = { inside: side(slice.inside), outside: side(slice.outside) };
    const name = taxonomy.type(type)?.name ?? type;
    return [{ type, name, slice: slice.name, change, ...sides, p, significant: p < level }];
  });
  const size = ({ inside, outside }: Trend): number => inside.count + outside.count;
  return {
    ...slicing,
    slices: slices.map(({ name, inside }) => ({
      name,
      runs: inside.size.runs,
      counts: Object.fromEntries([...inside.types].map(([type, { runs }]) => [type, runs])),
    })),
    tested: tested.map(({ name }) => name),
    changes: changes.sort((a, b) => a.p - b.p || size(b) - size(a)),
  };
}

/** Of two slices that share out all the runs, each says the same of the other, so only the later one is tested. */
function toTest(slices: readonly Slice[], only?: string): readonly Slice[] {
  if (only !== undefined) return slices.filter(({ name }) => name === only);
  const [first, second, ...rest] = slices;
  return second && rest.length === 0 && first?.inside.size.runs === second.outside.size.runs
    ? [second]
    : slices;
}

const shareOf = (type: string, side: Side): number => side.of(type).tasks / side.size.tasks;

/** Tasks are what is counted, not runs. Parts of a task are rounded toward no difference. */
function chanceOf(type: string, { inside, outside }: Slice): number {
  const [high, low] = shareOf(type, inside) > shareOf(type, outside) ? [inside, outside] : [outside, inside];
  const more = { hits: Math.floor(high.of(type).tasks + 1e-6), total: high.size.tasks };
  const fewer = { hits: Math.max(0, Math.ceil(low.of(type).tasks - 1e-6)), total: low.size.tasks };
  return more.hits / more.total > fewer.hits / fewer.total ? fisher(more, fewer) : 1;
}

function changeOf(
  type: string,
  { inside, outside }: Slice,
  significant: boolean,
): Trend['change'] | undefined {
  if (outside.of(type).runs === 0) return 'new';
  if (inside.of(type).runs === 0) return significant ? 'gone' : 'unseen';
  if (significant) return shareOf(type, inside) > shareOf(type, outside) ? 'rising' : 'falling';
  return undefined;
}
