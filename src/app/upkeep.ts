import { existsSync } from 'node:fs';
import { UsageError } from '../core/errors.js';
import type { Scope } from '../core/scope.js';
import type { Store, TraceHead } from '../core/store.js';
import type { Doomed, Pruned, PruneOptions } from '../core/upkeep.js';
import { marksOfTrace } from '../proof/sources.js';
import type { Backend } from '../store/backend.js';
import { defaultLocation, isPostgres, openBackend } from '../store/open-backend.js';
import { copyRows } from '../store/upkeep/copy.js';
import { impersonalId } from '../system/personal.js';
import { find } from './find.js';

export interface Copied {
  from: string;
  to: string;
  /** By table. */
  rows: Record<string, number>;
}

export async function copyStore(
  { from = defaultLocation, to }: { from?: string; to: string },
  scope: Scope,
): Promise<Copied> {
  if (!isPostgres(from) && !existsSync(from))
    throw new UsageError(
      `There is no store at ${from.replace(/:[^/]*@/, '@')}. Name the one to copy with --store.`,
    );
  const source = await openBackend({ location: from, blocking: true });
  let target: Backend | undefined;
  try {
    target = await openBackend({ location: to, blocking: true });
    return { from: source.name, to: target.name, rows: await copyRows(source, target, scope) };
  } finally {
    await Promise.allSettled([source.close(), target?.close()]);
  }
}

export function prune(
  store: Store,
  doomed: Doomed,
  options: Omit<PruneOptions, 'marksOf'> = {},
): Promise<Pruned> {
  return store.upkeep.prune(doomed, { ...options, marksOf: marksOfTrace });
}

/** The trajectory that a person means, or every branch of the conversation, and the sub-agents that they called. */
export async function withSubAgents(store: Store, name: string): Promise<string[]> {
  const ownNames = [name, impersonalId(name)];
  const heads: TraceHead[] = [];
  const called: TraceHead[] = [];
  for await (const head of store.traces.heads()) {
    if (head.source.parent !== undefined) called.push(head);
    else if (ownNames.includes(head.source.id ?? '') && head.task === undefined) heads.push(head);
  }
  if (heads.length === 0) {
    const { id } = await find(store, name, ['trajectory']);
    for await (const head of store.traces.heads({ ids: [id] })) heads.push(head);
  }
  const ids = new Set(heads.map(({ id }) => id));
  for (const { source } of heads) {
    const children = called.filter((one) => one.source.parent === source.id && !ids.has(one.id));
    const isShared = children.length > 0 && (await hasNamesake(store, source.id, ids));
    for (const child of children.filter((one) => !isShared || one.source.file === source.file)) {
      ids.add(child.id);
      heads.push(child);
    }
  }
  return [...ids];
}

/** Sources reuse ids, and then only the file tells whose a sub-agent is. */
async function hasNamesake(store: Store, name: string | undefined, except: Set<string>): Promise<boolean> {
  for await (const { id, source } of store.traces.heads())
    if (source.id === name && !except.has(id)) return true;
  return false;
}
