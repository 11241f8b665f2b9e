import type { Listing } from '../core/catalogue.js';
import { canonical } from '../core/json.js';
import type { Store } from '../core/store.js';
import type { Reflection, Step } from '../core/trial.js';
import { errorIn } from '../learn/examine/error-in.js';
import { readTaxonomy } from '../learn/taxonomy/taxonomy.js';
import { aligned, contentOf } from './aligned.js';
import { extentOf, type Range, ranges } from './periods.js';
import { searchFor } from './search.js';
import { counterpart, type ShownRun, showRun } from './show-run.js';
import { callerOf, type Relative, subAgentsOf } from './sub-agents.js';
import { type Filter, facetTerm } from './terms.js';

export interface RunQuery extends Partial<Record<Filter, string>> {
  /** Words that must all be there. */
  search?: string;
  /** With `sub-agents`, it lists those in place of runs. */
  of?: string;
  range?: string;
  before?: string;
}

export interface RunList {
  runs: Listing[];
  next?: string;
  /** How many fit, on all pages. Where there are more than `most`, counting stops one past it. */
  counts: { runs: number; subAgents: number; most: number };
  /** Those of the search's words, to mark. */
  terms: string[];
  /** To filter by. */
  models: string[];
  tags: string[];
  projects: string[];
}

export interface ReadRun extends ShownRun {
  /** The places in its steps of the tools' results that read as errors. */
  errors: number[];
}

export interface RunView extends ReadRun {
  /** Of its task, itself included. */
  trials: Listing[];
  /** The trial to set beside it. */
  counterpart?: string;
  /** Those written for the next try at its task, oldest first. */
  reflections: Reflection[];
  subAgents: Relative[];
  /** Of a sub-agent. */
  caller?: Relative;
}

export interface Pair {
  left: ReadRun;
  right: ReadRun;
  /** Places in each one's steps, with like steps level. */
  rows: { left?: number; right?: number; isSame: boolean }[];
  /** The first row that differs, and the first whose calls do. */
  parting?: number;
  callsParting?: number;
}

const most = { listed: 50, names: 100, counted: 1000, reflections: 5 };

export async function runList(
  store: Store,
  { search = '', of, range, before, ...given }: RunQuery = {},
): Promise<RunList> {
  const { catalogue } = store;
  const taxonomy = await readTaxonomy(store);
  const type = taxonomy.type(given.type)?.id ?? given.type;
  const facets = Object.entries({ ...given, type }).flatMap(([facet, value]) =>
    value ? facetTerm(facet as Filter, value) : [],
  );
  const { wanted, terms } = await searchFor(store, taxonomy, search);
  const among = (state: 'top-level' | 'sub-agent') => [...facets, ...wanted, facetTerm('state', state)];
  const known = (Object.keys(ranges) as Range[]).find((one) => one === range);
  const { since = '' } = known ? await extentOf(store, known) : {};
  const listed = of === 'sub-agents' ? 'sub-agent' : 'top-level';
  const found = await catalogue.find(among(listed), { limit: most.listed, before });
  const runs = found.runs.filter(({ at }) => at >= since);
  const next = runs.length < found.runs.length ? undefined : found.next;
  // A search that finds little has walked the whole index, so it is not made twice.
  const count = async (state: typeof listed): Promise<number> =>
    state === listed && !before && !next
      ? runs.length
      : catalogue.count(among(state), { limit: most.counted + 1, since });
  const [runCount, subAgents, models, tags, projects] = await Promise.all([
    count('top-level'),
    count('sub-agent'),
    catalogue.names('model', most.names),
    catalogue.names('tag', most.names),
    catalogue.names('project', most.names),
  ]);
  const counts = { runs: runCount, subAgents, most: most.counted };
  return { runs, next, counts, terms, models, tags, projects };
}

export async function runView(store: Store, id: string): Promise<RunView> {
  const run = await readRun(store, id);
  const { runs } = await store.catalogue.find([facetTerm('task', run.taskKey)], { limit: most.listed });
  const others = runs.filter((trial) => trial.id !== run.id);
  const hasOpposite = others.some(({ outcome }) => outcome === (run.verdict?.passed ? 'failed' : 'passed'));
  return {
    ...run,
    trials: runs.sort((a, b) => (a.trial ?? 0) - (b.trial ?? 0) || a.at.localeCompare(b.at)),
    // The catalogue may be behind on a verdict, and then there is no such trial after all.
    counterpart: hasOpposite ? await counterpart(store, run).catch(() => others[0]?.id) : others[0]?.id,
    reflections: await store.reflections.latest(run.trajectory.task, most.reflections),
    subAgents: await subAgentsOf(store, run),
    caller: await callerOf(store, run),
  };
}

export async function readRun(store: Store, id: string): Promise<ReadRun> {
  const run = await showRun(store, id);
  const errors = run.trajectory.steps.flatMap(({ role, text, result }, at) =>
    role === 'tool' && errorIn(text, result?.error) !== undefined ? at : [],
  );
  return { ...run, errors };
}

export function pairOf(left: ReadRun, right: ReadRun): Pair {
  const ours = left.trajectory.steps;
  const theirs = right.trajectory.steps;
  const rows = aligned(ours, theirs).map(([a, b]) => {
    const one = ours[a ?? -1];
    const other = theirs[b ?? -1];
    return { left: a, right: b, isSame: Boolean(one && other && contentOf(one) === contentOf(other)) };
  });
  const callsOf = (step?: Step): string =>
    canonical((step?.calls ?? []).map((call) => [call.name, call.arguments]));
  const [parting, callsParting] = [
    rows.findIndex(({ isSame }) => !isSame),
    rows.findIndex((row) => callsOf(ours[row.left ?? -1]) !== callsOf(theirs[row.right ?? -1])),
  ].map((at) => (at < 0 ? undefined : at));
  return { left, right, rows, parting, callsParting };
}
