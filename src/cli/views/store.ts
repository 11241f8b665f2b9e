import { existsSync } from 'node:fs';
import type { Copied, PruneSelection } from '../../browse/upkeep/index.js';
import type { AgentSize, Pruned } from '../../core/upkeep.js';
import { counted, listed, table } from './text.js';

const runs = (count = 0): string => counted(count, 'run');

export function agentsView(agents: readonly AgentSize[]): string {
  if (agents.length === 0) return 'The store is empty.';
  const hasSubAgents = agents.some(({ subAgents }) => subAgents);
  const rows = agents.map(({ agent, trajectories, subAgents = 0, lessons, jobs }) =>
    [agent, trajectories, ...(hasSubAgents ? [subAgents] : []), lessons, jobs].map(String),
  );
  return table([['Agent', 'Runs', ...(hasSubAgents ? ['Sub-agents'] : []), 'Lessons', 'Jobs'], ...rows]);
}

export function copiedView({ from, to, rows }: Copied): string {
  const total = Object.values(rows).reduce((sum, count) => sum + count, 0);
  return [
    `Copied ${runs(rows.traces)}, ${counted(rows.lessons ?? 0, 'lesson')} and ${counted(rows.jobs ?? 0, 'job')} to ${to}: ${counted(total, 'row')} in all.`,
    `${from} is unchanged. To use the copy, set --store or UNREPEAT_STORE.`,
  ].join('\n');
}

interface Pruning {
  dryRun: boolean;
  /** Given when the agent has gone whole. */
  folder?: string;
  runs?: PruneSelection['runs'];
  before?: string;
}

export function prunedView(
  agents: readonly (Pruned & { agent: string })[],
  { dryRun, folder, runs: named = [], before }: Pruning,
): string {
  const lines = agents.flatMap((pruned) => {
    const { agent, trajectories, reflections, journals, unfinishedJobs, runningJobs, lessons } = pruned;
    const gone = [runs(trajectories), counted(reflections, 'reflection'), counted(journals, 'journal')];
    if (folder) gone.push(counted(lessons.length, 'lesson'));
    return [
      `${agent}: ${dryRun ? 'would delete' : 'deleted'} ${new Intl.ListFormat('en-GB').format(gone)}${before ? `, for what was written before ${before}` : ''}.`,
      ...named.map(({ id, name, file }) => `  ${[id, name, file].filter(Boolean).join('  ')}`),
      ...erasedLines(pruned),
      !folder &&
        lessons.length > 0 &&
        `  Lessons that stay, with evidence marked as pruned: ${listed(lessons)}.`,
      unfinishedJobs > 0 &&
        `  Kept, so that it can resume: ${counted(unfinishedJobs, 'unfinished job')}. Add --unfinished to delete that too.`,
      runningJobs > 0 && `  Kept: ${counted(runningJobs, 'job')} still running. Prune again afterwards.`,
    ];
  });
  const files =
    folder && existsSync(folder) && `Files in ${folder}, such as trained reflectors, are left as they are.`;
  return [...lines, files].filter(Boolean).join('\n') || 'The store is empty.';
}

function erasedLines({ masked, backups = [] }: Pruned): string[] {
  const lists = {
    "Lessons from which the runs' text is removed": masked?.lessons,
    "Types from which the runs' text is removed": masked?.types,
    'Lessons quarantined, since their rules lose words and no run supports them': masked?.quarantined,
    'Backups from before a migration that are deleted too': backups,
  };
  return Object.entries(lists).flatMap(([heading, names = []]) =>
    names.length > 0 ? `  ${heading}: ${names.join(', ')}.` : [],
  );
}
