import { UsageError } from '../core/errors.js';
import { type Scope, toScope } from '../core/scope.js';
import type { Store, TraceHead } from '../core/store.js';
import type { Fault } from '../core/taxonomy.js';
import type { Trajectory } from '../core/trial.js';
import { diverse, vectorsOf } from '../learn/clustering/index.js';
import { outcomeOf } from '../learn/examine/examine.js';
import { requestOf } from '../learn/examine/run.js';
import { findType } from '../learn/taxonomy/find.js';
import { expectStep, type ShownRun, showRun } from './show-run.js';

export interface Label {
  passed: boolean;
  /** The faulty step. It may be left out where the run already has a fault of `type`. */
  step?: number;
  /** As `findType` takes it. It may be left out where the run already has a fault at `step`. */
  type?: string;
  note?: string;
}

/** Stores a person's verdict, and their fault if they name one. Nothing is stored unless all of it is sound. */
export async function label(store: Store, text: string, given: Label): Promise<ShownRun> {
  const run = await showRun(store, text);
  const fault = await faultOf(store, run, given);
  await store.traces.judge(run.id, 'grade', { passed: given.passed, judge: 'person', feedback: given.note });
  if (fault) await store.taxonomy.saveDiagnoses([{ trajectory: run.id, author: 'person', faults: [fault] }]);
  return showRun(store, run.id);
}

async function faultOf(
  store: Store,
  run: ShownRun,
  { passed, note, ...given }: Label,
): Promise<Fault | undefined> {
  if (given.step === undefined && given.type === undefined) return undefined;
  if (passed)
    throw new UsageError(
      'A run that passed has no faulty step or type. Leave them out, or label the run as failed.',
    );
  const type = given.type === undefined ? undefined : findType(await store.taxonomy.types(), given.type).id;
  const known = [...run.faults, ...run.diagnoses.flatMap(({ faults }) => faults)].find(
    (fault) => (given.step ?? fault.step) === fault.step && (type ?? fault.type) === fault.type,
  );
  const step = given.step ?? known?.step;
  if (step === undefined)
    throw new UsageError(
      'A failure type belongs to a step. Add --step with the number of the step that went wrong.',
    );
  return personsFault(run, step, type ?? known?.type, note || known?.reason);
}

export function personsFault(run: ShownRun, step: number, type?: string, reason?: string): Fault {
  expectStep(run, step);
  const { speaker } = run.trajectory.steps.find(({ index }) => index === step) ?? {};
  return { step, speaker, type, reason: reason || 'A person marked this step.' };
}

/** How many runs are read in order to choose among them. */
const poolSize = 300;

/**
 * Ids of runs that no person has judged, unlike each other and unlike those that one has. Runs that rest on a
 * model's opinion or have no verdict come first, then failures, then the rest.
 */
export async function worthLabelling(
  store: Store,
  count: number,
  scope: Partial<Scope> = {},
): Promise<string[]> {
  const pools: Record<ReturnType<typeof needOf>, string[]> = {
    done: [],
    doubtful: [],
    failed: [],
    passed: [],
  };
  // Heads come in the order of a hash, so the first are a fair sample.
  for await (const head of store.traces.heads()) {
    const pool = pools[needOf(head)];
    if (pool.length < Math.max(poolSize, count)) pool.push(head.id);
  }
  const picked: string[] = [];
  for (const pool of [pools.doubtful, pools.failed, pools.passed]) {
    if (picked.length >= count || pool.length === 0) continue;
    const seen = new Set([...pools.done, ...picked]);
    const runs: { id: string; text: string }[] = [];
    for await (const { id, trajectory } of store.traces.read({ ids: [...seen, ...pool] }))
      runs.push({ id, text: gistOf(trajectory) });
    const vectors = await vectorsOf(
      runs.map(({ text }) => text),
      toScope(scope),
    );
    const already = runs.flatMap(({ id }, at) => (seen.has(id) ? at : []));
    picked.push(...diverse(vectors, count - picked.length, already).flatMap((at) => runs[at]?.id ?? []));
  }
  return picked;
}

function needOf(head: TraceHead): 'done' | 'doubtful' | 'failed' | 'passed' {
  const outcome = outcomeOf(head);
  if (head.verdict?.judge === 'person') return 'done';
  return outcome === 'unknown' || head.verdict?.judge === 'model' ? 'doubtful' : outcome;
}

/** What was asked, which tools were called, and how it ended. */
function gistOf(trajectory: Trajectory): string {
  const tools = new Set(trajectory.steps.flatMap(({ calls = [] }) => calls.map(({ name }) => name)));
  return [requestOf(trajectory).slice(0, 600), ...tools, trajectory.output.slice(0, 200)].join('\n');
}
