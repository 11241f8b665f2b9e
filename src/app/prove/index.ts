import type { Lesson } from '../../core/lesson.js';
import { type Scope, toScope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { uniqueBy } from '../../learning/words.js';
import { inUse } from '../../memory/recall.js';
import { isSameModel } from '../../proof/set-up.js';
import { breaker } from '../breaker.js';
import { diagnose } from '../diagnose.js';
import { findLesson } from '../find.js';
import { inProcess } from '../in-process.js';
import { loadWorkload } from '../run/workload.js';
import { attemptsOn } from './attempts.js';
import { byReplay } from './by-replay.js';
import { inProof } from './in-proof.js';
import { onTasks, type Surroundings } from './on-tasks.js';
import { proveOperation } from './operation.js';
import { withProofs } from './proofs.js';
import { recordingsIn } from './recordings.js';
import { type ProveReport, reportOf } from './report.js';
import type { ProveSettings } from './settings.js';
import { armsOf, proveUnits } from './units.js';

/** Tests lessons against going without: on `tasks`, or else by replay of the store's runs. */
export async function prove(
  store: Store,
  settings: ProveSettings,
  given: Partial<Scope> = {},
): Promise<ProveReport> {
  const named = await Promise.all((settings.lessons ?? []).map((text) => findLesson(store, text)));
  return inProof(store, settings, toScope(given), {}, async (surroundings, scope) => {
    const { ground, concurrency } = await groundOf(surroundings, scope);
    const chosen = named.length > 0 ? uniqueBy(named, ({ id }) => id) : await due(surroundings);
    const arms = await armsOf(ground, surroundings, chosen);
    const guard = breaker(scope.signal);
    const attempts = attemptsOn(ground, surroundings.job.journal, guard, scope);
    const units = proveUnits(arms, ground.way, attempts, surroundings);
    const findings = await proveOperation(inProcess(units, settings.concurrency ?? concurrency));
    return {
      way: ground.way,
      ...(await reportOf(arms, findings, attempts, surroundings)),
      stopped: guard.stopped,
    };
  });
}

async function groundOf(surroundings: Surroundings, scope: Scope) {
  const { store, job, models, settings } = surroundings;
  const { tasks, effects } = settings;
  if (tasks !== undefined) {
    const workload = await loadWorkload({ ...settings, tasks }, models, job.journal, scope);
    return { ground: await onTasks(workload, surroundings), concurrency: workload.opaque ? 1 : 4 };
  }
  models('actor'); // With no model, better to say so now than after reading every run.
  if (await hasUnread(store)) await diagnose(store, { effects, signal: scope.signal, emit: scope.emit });
  return { ground: byReplay(await recordingsIn(store, effects), surroundings), concurrency: 4 };
}

/** Failures that were imported since the last `learn`. */
async function hasUnread({ traces, taxonomy }: Store): Promise<boolean> {
  const read = new Set(
    (await taxonomy.diagnoses()).flatMap(({ trajectory, author }) => (author === 'code' ? trajectory : [])),
  );
  for await (const { id } of traces.heads({ passed: false })) if (!read.has(id)) return true;
  return false;
}

/** A proven lesson is tested again once its proof is stale, or was made with another model. On tasks, so is one that only a replay proved. */
async function due({ store, settings, models }: Surroundings): Promise<Lesson[]> {
  const all = await store.lessons.list(inUse);
  if (settings.together) return all;
  const model =
    (settings.actorModel ?? settings.model ?? 'none') === 'none' ? undefined : models('actor').name;
  const proofs = (await withProofs(store, all)).map(({ proof }) => proof);
  return all.filter(({ status }, at) => {
    const { stale = [], models: used = [], way } = proofs[at] ?? {};
    const isOtherModel =
      model !== undefined && used.length > 0 && !used.some((one) => isSameModel(one, model));
    const isWeaker = way === 'replay' && settings.tasks !== undefined;
    return status !== 'proven' || isWeaker || stale.length > 0 || isOtherModel;
  });
}
