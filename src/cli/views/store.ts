import { existsSync } from 'node:fs';
import type { Copied } from '../../app/upkeep.js';
import type { AgentSize, Pruned } from '../../core/upkeep.js';
import { counted, listed, table } from './text.js';

const runs = (count = 0): string => counted(count, 'trajectory', 'trajectories');

export function agentsView(agents: readonly AgentSize[]): string {
  if (agents.length === 0) return 'The store is empty. Start with: unrepeat learn ./traces';
  const rows = agents.map(({ agent, trajectories, lessons, jobs }) =>
    [agent, trajectories, lessons, jobs].map(String),
  );
  return table([['Agent', 'Trajectories', 'Lessons', 'Jobs'], ...rows]);
}

export function copiedView({ from, to, rows }: Copied): string {
  const total = Object.values(rows).reduce((sum, count) => sum + count, 0);
  return [
    `Copied ${runs(rows.traces)}, ${counted(rows.lessons ?? 0, 'lesson')} and ${counted(rows.jobs ?? 0, 'job')} to ${to}: ${counted(total, 'row')} in all.`,
    `${from} is unchanged. To use the copy, set --store or UNREPEAT_STORE.`,
  ].join('\n');
}

/** `folder` is given when the agent has gone whole. */
export function prunedView(
  agents: readonly (Pruned & { agent: string })[],
  { dryRun, folder }: { dryRun: boolean; folder?: string },
): string {
  const lines = agents.flatMap((pruned) => {
    const { agent, trajectories, reflections, journals, unfinishedJobs, runningJobs, lessons } = pruned;
    const gone = [runs(trajectories), counted(reflections, 'reflection'), counted(journals, 'journal')];
    if (folder) gone.push(counted(lessons.length, 'lesson'));
    return [
      `${agent}: ${dryRun ? 'would delete' : 'deleted'} ${new Intl.ListFormat('en-GB').format(gone)}.`,
      !folder &&
        lessons.length > 0 &&
        `  Lessons that stay, with evidence marked as pruned: ${listed(lessons)}.`,
      unfinishedJobs > 0 &&
        `  Kept, so that it can resume: ${counted(unfinishedJobs, 'unfinished job')}. Add --unfinished to delete that too.`,
      runningJobs > 0 && `  Kept: ${counted(runningJobs, 'job')} under way. Prune again afterwards.`,
    ];
  });
  const files =
    folder && existsSync(folder) && `Files in ${folder}, such as trained reflectors, are left as they are.`;
  return [...lines, files].filter(Boolean).join('\n') || 'The store is empty.';
}
