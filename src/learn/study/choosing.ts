import { unique } from '../../core/lists.js';
import type { StoredTrace } from '../../core/store.js';
import type { Diagnosis } from '../../core/taxonomy.js';
import { clipped } from '../../core/text.js';
import { diverse, vectorsOf } from '../clustering/index.js';
import { requestOf } from '../examine/run.js';
import { type Failure, type Sample, sampleOf } from '../model/sample.js';
import { readTaxonomy } from '../taxonomy/index.js';
import { basisOf, by, diagnosesOf, type Workshop } from './workshop.js';

export interface Chosen extends Pick<Sample, 'carry'> {
  /** Ids, with the trials of a task together. */
  tasks: string[][];
}

/** What tells one run from another of its kind: what was asked, what was done, and what was wrong. */
function gistOf({ trajectory, verdict }: StoredTrace, code?: Diagnosis): string {
  const tools = unique(trajectory.steps.flatMap(({ calls = [] }) => calls.map(({ name }) => name)));
  const parts = [
    code?.faults[0]?.reason,
    verdict?.feedback,
    requestOf(trajectory),
    tools.join(' '),
    trajectory.output,
  ];
  return parts.map((part) => clipped(part ?? '', 200)).join('\n');
}

/** The runs that have no verdict and were never judged: all of them, or a diverse sample. */
export async function unjudged({
  store,
  only,
  embedder,
  scope,
  exhaustive,
  judge = 200,
}: Workshop): Promise<string[]> {
  const runs: { id: string; gist: string }[] = [];
  for await (const trace of store.traces.read({ ids: only, passed: null })) {
    const acted = trace.trajectory.steps.some(({ role }) => role === 'assistant');
    if (acted && !trace.verdict?.provisional && trace.verdict?.judge !== 'person')
      runs.push({ id: trace.id, gist: gistOf(trace) });
  }
  const ids = runs.map(({ id }) => id);
  if (exhaustive || ids.length <= judge) return ids;
  const vectors = await vectorsOf(
    runs.map(({ gist }) => gist),
    scope,
    embedder,
  );
  return diverse(vectors, judge).map((at) => ids[at] as string);
}

/** The failures that the model is to read, and those that take their labels from these. */
export async function choose(workshop: Workshop): Promise<Chosen> {
  const failures = await failuresIn(workshop);
  const { read, carry } = await sample(failures, workshop);
  const taskOf = new Map(failures.map(({ id, task }) => [id, task]));
  const tasks = new Map<string | undefined, string[]>();
  for (const id of read) tasks.set(taskOf.get(id), [...(tasks.get(taskOf.get(id)) ?? []), id]);
  return { tasks: [...tasks.values()], carry };
}

type Listed = Omit<Failure, 'vector'> & { task: string; gist: string };

async function sample(
  failures: readonly Listed[],
  { exhaustive, scope, embedder }: Workshop,
): Promise<Sample> {
  if (exhaustive)
    return { read: failures.flatMap(({ id, state }) => (state === 'read' ? [] : id)), carry: [] };
  const open = new Set(failures.filter(({ state }) => state === 'new').map(({ finding }) => finding));
  const changed = failures.filter(({ finding }) => open.has(finding));
  const vectors = await vectorsOf(
    changed.map(({ gist }) => gist),
    scope,
    embedder,
  );
  return sampleOf(changed.map((failure, at) => ({ ...failure, vector: vectors[at] as Float32Array })));
}

/** Those that were not the agent's fault are left out, since they give no lesson. */
async function failuresIn(workshop: Workshop): Promise<Listed[]> {
  const { store, only } = workshop;
  const [diagnoses, taxonomy] = await Promise.all([diagnosesOf(store), readTaxonomy(store)]);
  const failures: Listed[] = [];
  for await (const trace of store.traces.read({ ids: only, passed: false })) {
    const [code, model] = [by('code', diagnoses.get(trace.id)), by('model', diagnoses.get(trace.id))];
    const [first] = code?.faults ?? [];
    if (first?.conclusive && taxonomy.type(first.type)?.blame) continue;
    const state = model?.basis !== basisOf(trace, workshop) ? 'new' : model.carriedFrom ? 'carried' : 'read';
    failures.push({
      id: trace.id,
      task: trace.taskKey,
      finding: first?.type,
      state,
      gist: gistOf(trace, code),
    });
  }
  return failures;
}
