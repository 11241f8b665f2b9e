import { resolve } from 'node:path';
import { type Scope, toScope, within } from '../../../core/scope.js';
import type { Store } from '../../../core/store.js';
import type { Effects } from '../../../learn/examine/tool-guide.js';
import { learn } from '../../../learn/index.js';
import { inJob, type Spending } from '../../../platform/jobs/in-job.js';
import { jobModels, type ModelSettings, modelIdentity } from '../../../platform/jobs/job-models.js';
import { expectStore } from '../../../platform/store/expect-store.js';
import type { Edit } from '../edit.js';
import { isLocked, readIdentity } from '../folder.js';
import { type LoggedEdit, logEdit, logSeen, readLog } from '../log.js';
import { byModel, fromLesson, type Proposer } from '../propose.js';
import { withCommonLines } from './common-lines.js';
import { applyEdit } from './review.js';
import { type Round, round } from './round.js';
import { recentFailures, troublesIn } from './troubles.js';

export type { Round };

export interface ReflectOptions extends ModelSettings, Partial<Pick<Scope, 'signal' | 'emit'>> {
  /** How many of the latest runs are read. The default is 200. */
  recent?: number;
  /** In one round. The default is 5. */
  maxEdits?: number;
  /** As for `learn`, which each round runs first. */
  effects?: Effects;
}

/** One round on the failures that are new since the last. Edits that need approval wait, and the rest are made. */
export function reflect(
  store: Store,
  folder: string,
  options: ReflectOptions & { dryRun?: boolean } = {},
): Promise<Round & Spending> {
  return reflecting(store, [folder], options, async (failures, propose, scope) => {
    const { edits: earlier, seen } = await readLog(folder);
    const unseen = failures.filter((id) => !seen.has(id));
    const troubles = await troublesIn(store, unseen, options.maxEdits ?? 5, propose === fromLesson);
    const refused = earlier.filter(({ status }) => ['undone', 'declined', 'waiting'].includes(status));
    const { edits, skipped } = await round(
      await readIdentity(folder),
      troubles,
      propose,
      { refused, waits: needsApproval },
      scope,
    );
    if (options.dryRun) return { edits, skipped };

    const made: Round['edits'] = [];
    for (const edit of edits) made.push(await settled(folder, edit, scope));
    const decided = [
      ...made.filter(({ status }) => status !== 'stale'),
      ...skipped.filter(({ outcome }) => outcome === 'decided'),
    ].flatMap(({ evidence }) => evidence.map(({ trajectory }) => trajectory));
    if (decided.length > 0) await logSeen(folder, decided);
    return { edits: made, skipped };
  });
}

async function settled(folder: string, edit: Edit, { emit }: Scope): Promise<LoggedEdit> {
  const locked = await isLocked(folder, edit.file);
  const message = `${edit.file} is read-only, so edit ${edit.id} waits. Make the file writable, and approve it.`;
  if (locked) emit({ type: 'warning', message });
  return locked || needsApproval(edit) ? logEdit(folder, edit, 'waiting') : applyEdit(folder, edit);
}

/** What a person wrote goes only with a person's word, and so does any change to who the agent is. */
const needsApproval = ({ file, old }: Edit): boolean => file === 'SOUL.md' || old !== undefined;

/** Takes copies of several folders through the same history, in rounds, making every edit. Nothing is written. */
export function reflectBeside(
  store: Store,
  folders: readonly string[],
  options: ReflectOptions & { rounds?: number } = {},
) {
  const { rounds: count = 3, maxEdits = 5 } = options;
  return reflecting(store, folders, options, async (failures, propose, scope) => {
    const identities = await Promise.all(folders.map(readIdentity));
    const rounds: Round[][] = [];
    const edge = (at: number): number => Math.ceil((at * failures.length) / count);
    for (let at = 0; at < count; at++) {
      const troubles = await troublesIn(
        store,
        failures.slice(edge(at), edge(at + 1)),
        maxEdits,
        propose === fromLesson,
      );
      const sides: Round[] = [];
      // One path for all, so that they get the same seeds.
      for (const identity of identities)
        sides.push(await round(identity, troubles, propose, {}, within(scope, `round:${at + 1}`)));
      rounds.push(sides);
    }
    return { folders, rounds };
  });
}

async function reflecting<Report extends object>(
  store: Store,
  folders: readonly string[],
  options: ReflectOptions,
  work: (failures: string[], propose: Proposer, scope: Scope) => Promise<Report>,
): Promise<Report & Spending> {
  expectStore(store, 'reflect');
  await Promise.all(folders.map(readIdentity));
  const { signal, effects, recent = 200 } = options;
  await learn(store, { signal, effects });
  const job = await store.jobs.open(
    'reflect',
    { folders: folders.map((one) => resolve(one)), ...modelIdentity(options) },
    {},
  );
  return inJob(job, toScope(options), async (scope) => {
    const hasModel = (options.reflectorModel ?? options.model ?? 'none') !== 'none';
    const propose = hasModel
      ? withCommonLines(byModel(jobModels(job, options)('reflector')), store)
      : fromLesson;
    // An unusable reply still finishes the job, or the next round would get it again from the journal.
    return { ...(await work(await recentFailures(store, recent), propose, scope)), errors: 0 };
  });
}
