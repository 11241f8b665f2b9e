import type { Lesson } from '../core/lesson.js';
import { inUse } from '../core/lesson.js';
import { uniqueBy } from '../core/lists.js';
import { type Scope, toScope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { loadWorkload } from '../lab/run/workload.js';
import { diagnose } from '../learn/diagnose.js';
import { isSameModel } from '../lessons/holdout/set-up.js';
import { carryOut, type Operation, type Site } from '../platform/jobs/operation.js';
import { expectStore } from '../platform/store/expect-store.js';
import { inProof } from './in-proof.js';
import { type Findings, type ProveUnits, proveOperation } from './operation.js';
import { withProofs } from './proofs.js';
import { byReplay } from './replay/by-replay.js';
import { recordingsIn } from './replay/recordings.js';
import { type ProveReport, reportOf } from './report.js';
import { namedLessons, type ProveSettings } from './settings.js';
import { attemptsOn } from './tasks/attempts.js';
import { onTasks, type Surroundings, surroundingsOf } from './tasks/on-tasks.js';
import { armsOf, proveUnits } from './units.js';

export const proving: Operation<ProveSettings, ProveUnits, Findings> = {
  name: 'prove',
  prepare: prepareUnits,
  phases: (executor) => proveOperation(executor),
};

/** Tests lessons against going without: on `tasks`, or else by replay of the store's runs. */
export async function prove(
  store: Store,
  settings: ProveSettings,
  given: Partial<Scope> = {},
): Promise<ProveReport> {
  expectStore(store, 'prove');
  await namedLessons(store, settings); // A wrong id opens no job.
  return inProof(store, settings, toScope(given), {}, async (site) => {
    if (settings.tasks === undefined) await readForReplay(site, settings);
    const prepared = await prepareUnits(site, settings);
    const { way, arms, attempts, surroundings } = prepared;
    const findings = await carryOut(proving, prepared, site, settings);
    return {
      way,
      ...(await reportOf(arms, findings, attempts, surroundings)),
      stopped: site.breaker.stopped,
    };
  });
}

async function prepareUnits(site: Site, settings: ProveSettings) {
  const surroundings = surroundingsOf(site, settings);
  const { ground, ...rest } = await groundOf(surroundings, site.scope);
  const arms = await armsOf(ground, surroundings, async () => {
    const named = await namedLessons(site.store, settings);
    return named.length > 0 ? uniqueBy(named, ({ id }) => id) : due(surroundings);
  });
  const attempts = attemptsOn(ground, site.job.journal, site.breaker, site.scope);
  const units = proveUnits(arms, ground.way, attempts, surroundings);
  return { ...rest, units, way: ground.way, arms, attempts, surroundings };
}

async function groundOf(surroundings: Surroundings, scope: Scope) {
  const { store, job, models, settings } = surroundings;
  const { tasks, effects } = settings;
  if (tasks === undefined) return { ground: byReplay(await recordingsIn(store, effects), surroundings) };
  const workload = await loadWorkload({ ...settings, tasks }, models, job.journal, scope);
  const ground = await onTasks(workload, surroundings);
  return { ground, opaque: workload.opaque, material: [ground.tasks, workload.material] };
}

async function readForReplay(site: Site, settings: ProveSettings): Promise<void> {
  const { signal, emit } = site.scope;
  surroundingsOf(site, settings).models('actor'); // Better to hear of a bad name or key now than after reading every run.
  if (await hasUnread(site.store)) await diagnose(site.store, { effects: settings.effects, signal, emit });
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
