import { UsageError } from '../../core/errors.js';
import type { Store, TraceHead } from '../../core/store.js';
import { ambiguous } from '../../learn/taxonomy/find.js';
import { labelOf, namesOf, runsWhere } from '../../lessons/find.js';
import { impersonalId } from '../../platform/redaction/personal.js';

/**
 * For what cannot be undone: the run that has the whole of this id, ours or its source's, or all the branches of
 * that conversation. It throws where the id could mean different runs.
 */
export async function runsWithId(store: Store, text: string): Promise<TraceHead[]> {
  const names = [text, impersonalId(text)];
  const { trajectory: recorded } = await store.conversations.find({ id: text });
  const isNamed = (head: TraceHead): boolean =>
    head.id === recorded || namesOf(head).some((name) => names.includes(name));
  const found: TraceHead[] = [];
  for await (const head of store.traces.heads()) if (head.id === text || isNamed(head)) found.push(head);
  if (found.length <= 1 || (found.every(isNamed) && (await areBranches(store, found)))) return found;
  throw ambiguous(
    text,
    found.map((head) => ({ id: head.id, label: labelOf(head) })),
  );
}

/** Sources reuse ids, so runs from different files are one conversation only if they open alike. */
async function areBranches(store: Store, heads: readonly TraceHead[]): Promise<boolean> {
  if (heads.some(({ task, source }) => task !== undefined || source.parent !== undefined)) return false;
  if (new Set(heads.map(({ source }) => source.file)).size === 1) return true;
  const openings = new Set<string>();
  for await (const { trajectory } of store.traces.read({ ids: heads.map(({ id }) => id) }))
    openings.add(trajectory.task.input);
  return openings.size === 1;
}

export async function noSuchId(store: Store, text: string): Promise<UsageError> {
  const isBegun = (head: TraceHead): boolean => [head.id, ...namesOf(head)].some((id) => id.startsWith(text));
  const near = text ? await runsWhere(store, {}, isBegun) : [];
  const lines = near.map((head) => `  ${head.id}  ${labelOf(head)}`);
  const help =
    lines.length > 0
      ? ['These ids begin with it:', ...lines].join('\n')
      : 'For the ids, see `unrepeat diagnose`.';
  return new UsageError(`There is no run with the full id "${text}", so nothing was deleted. ${help}`);
}
