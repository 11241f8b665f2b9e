import { resolve } from 'node:path';
import { type Scope, toScope, within } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { type Change, changed, type Edit, type Identity } from '../../identity/edit.js';
import { readIdentity } from '../../identity/folder.js';
import { type EditStatus, logEdit, logSeen, readLog } from '../../identity/log.js';
import { byModel, fromLesson, type Proposer, screened, type Trouble } from '../../identity/propose.js';
import { jobModels, type ModelSettings, modelIdentity } from '../job-models.js';
import { learn } from '../learn.js';
import { inJob, type Spending } from '../run/in-job.js';
import { applyEdit } from './review.js';
import { recentFailures, troublesIn } from './troubles.js';

export interface ReflectOptions extends ModelSettings, Partial<Pick<Scope, 'signal' | 'emit'>> {
  /** How many of the latest runs are read. The default is 200. */
  recent?: number;
  /** In one round. The default is 5. */
  maxEdits?: number;
}

export interface Round {
  /** A `proposed` one was only shown. */
  edits: (Edit & { status: EditStatus | 'proposed' })[];
  /** Types for which nothing was changed. */
  skipped: { type: string; reason: string }[];
}

/** One round on the failures that are new since the last. Edits that need approval wait, and the rest are made. */
export function reflect(
  store: Store,
  folder: string,
  options: ReflectOptions & { dryRun?: boolean } = {},
): Promise<Round & Spending> {
  return reflecting(store, [folder], options, async (failures, propose, scope) => {
    const { edits: earlier, seen } = await readLog(folder);
    const troubles = await troublesIn(
      store,
      failures.filter((id) => !seen.has(id)),
      options.maxEdits ?? 5,
    );
    const refused = earlier.filter(({ status }) => ['undone', 'declined', 'waiting'].includes(status));
    const { edits, skipped } = await round(await readIdentity(folder), troubles, propose, refused, scope);
    if (options.dryRun) return { edits, skipped };

    const made: Round['edits'] = [];
    for (const edit of edits)
      made.push(await (needsApproval(edit) ? logEdit(folder, edit, 'waiting') : applyEdit(folder, edit)));
    if (troubles.length > 0)
      await logSeen(
        folder,
        troubles.flatMap(({ evidence }) => evidence.map(({ trajectory }) => trajectory)),
      );
    return { edits: made, skipped };
  });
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
      const troubles = await troublesIn(store, failures.slice(edge(at), edge(at + 1)), maxEdits);
      const sides: Round[] = [];
      // One path for all, so that they get the same seeds.
      for (const identity of identities)
        sides.push(await round(identity, troubles, propose, [], within(scope, `round:${at + 1}`)));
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
  await Promise.all(folders.map(readIdentity));
  const { signal, recent = 200 } = options;
  await learn(store, { signal });
  const job = await store.jobs.open(
    'reflect',
    { folders: folders.map((one) => resolve(one)), ...modelIdentity(options) },
    {},
  );
  return inJob(job, toScope(options), async (scope) => {
    const hasModel = (options.reflectorModel ?? options.model ?? 'none') !== 'none';
    const propose = hasModel ? byModel(jobModels(job, options)('reflector')) : fromLesson;
    return { ...(await work(await recentFailures(store, recent), propose, scope)), errors: 0 };
  });
}

/** Each proposal sees the edits before it, which are made to `identity`. */
async function round(
  identity: Identity,
  troubles: readonly Trouble[],
  propose: Proposer,
  refused: readonly Change[],
  scope: Scope,
): Promise<Round> {
  const { edits, skipped }: Round = { edits: [], skipped: [] };
  for (const [at, trouble] of troubles.entries()) {
    scope.emit({ type: 'progress', label: 'types', done: at, total: troubles.length });
    const proposal = await propose(identity, trouble, within(scope, `type:${trouble.type.id}`));
    const edit = proposal
      ? screened(proposal, identity, trouble, refused)
      : propose === fromLesson
        ? 'With no model, it needs a lesson and an AGENTS.md.'
        : 'No usable edit was proposed.';
    const next = typeof edit === 'string' ? undefined : changed(identity[edit.file] ?? '', edit);
    if (typeof edit !== 'string' && next) {
      identity[edit.file] = next.text;
      edits.push({ ...edit, status: 'proposed' });
    } else
      skipped.push({
        type: trouble.type.name,
        reason: typeof edit === 'string' ? edit : 'It has no clear place in the file.',
      });
  }
  return { edits, skipped };
}
