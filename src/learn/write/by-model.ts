import type { Executor } from '../../core/executor.js';
import type { ToolGuide } from '../examine/tool-guide.js';
import type { ModelContext } from '../model/context.js';
import { type Attempted, attempted, type ModelLedger } from '../model/ledger.js';
import { concludeRuns, unconcludedIn } from './fixes/conclude.js';
import { type KeptFix, keepFix } from './fixes/keep.js';
import { type ProposedFix, proposeFix } from './fixes/propose.js';
import { type Topic, topicsIn } from './fixes/topics.js';
import type { Kept } from './keep-lessons.js';
import { keepChecks } from './proposed-checks/keep.js';
import { type ProposedChecks, proposeChecks } from './proposed-checks/propose.js';

export type FixUnits = {
  topics(input: null): Promise<Topic[]>;
  propose(topic: Topic & { tools: string[] }): Promise<Attempted<ProposedFix | null>>;
  keepFix(proposed: ProposedFix & { tools: string[] }): Promise<KeptFix>;
  proposeChecks(tools: string[]): Promise<Attempted<ProposedChecks | null>>;
  keepChecks(proposed: ProposedChecks): Promise<Kept[]>;
  unconcluded(input: null): Promise<string[][]>;
  conclude(ids: string[]): Promise<Attempted<void>>;
};

/** SaMuLe's macro level: each cause gets a fix of the right kind, and a check where one can be computed. Then each run gets its final reflection. */
export async function writeByModel(
  executor: Executor<FixUnits>,
  ledger: ModelLedger,
  guide: ToolGuide,
  { withoutChecks }: { withoutChecks?: boolean },
): Promise<void> {
  const tools = guide.map(({ name }) => name);
  const [topics = []] = await executor.map('topics', [null]);
  const results = await executor.map(
    'propose',
    topics.map((topic) => ({ ...topic, tools })),
  );
  const proposals = ledger.valuesOf(results).filter((proposed) => proposed !== null);
  const [checks] = ledger.valuesOf(await executor.map('proposeChecks', withoutChecks ? [] : [tools]));
  if (!ledger.canGoOn) return;
  // One at a time, since each is screened against those before it.
  for (const proposed of proposals) {
    const [{ kept, refusal } = {}] = await executor.map('keepFix', [{ ...proposed, tools }]);
    if (kept) ledger.work.kept.push(kept);
    if (refusal) ledger.work.screened.push({ type: proposed.type, reason: refusal });
  }
  if (checks) ledger.work.kept.push(...(await executor.map('keepChecks', [checks])).flat());
  if (results.some(({ error }) => error !== undefined)) return;
  const [unconcluded = []] = await executor.map('unconcluded', [null]);
  ledger.valuesOf(await executor.map('conclude', unconcluded));
}

export function fixUnits(context: ModelContext): FixUnits {
  return {
    topics: () => topicsIn(context.store),
    propose: ({ tools, ...topic }) => attempted(context, (inner) => proposeFix(topic, tools, inner)),
    keepFix: ({ tools, ...proposed }) => keepFix(proposed, tools, context),
    proposeChecks: (tools) => attempted(context, (inner) => proposeChecks(tools, inner)),
    keepChecks: (proposed) => keepChecks(proposed, context.store),
    unconcluded: () => unconcludedIn(context),
    conclude: (ids) => attempted(context, (inner) => concludeRuns(ids, inner)),
  };
}
