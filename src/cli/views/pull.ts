import type { PullSummary } from '../../traces/pull/pull.js';
import type { PullFlags } from '../pull-options.js';
import { type Page, paragraphs } from './page.js';
import { counted } from './text.js';

const mostNamed = 10;

export function pullView(summary: PullSummary, flags: PullFlags, page: Page): string {
  const { project, address, since, listed, unchanged, running, empty, written } = summary;
  const lines = [
    `${project} at ${address} has ${counted(listed, 'trace')} since ${since.slice(0, 16).replace('T', ' ')} UTC.`,
    listed === 0 && 'Check the project, or reach further back with --since.',
    unchanged > 0 && `Unchanged since the last pull: ${unchanged}.`,
    ...storedLines(summary, flags),
    running > 0 && `Still running, and left for the next pull: ${running}.`,
    empty > 0 && `Left out, with no message or model call: ${empty}.`,
    flags.writeBack && `Wrote back ${counted(written, 'cause')}.`,
  ].filter((line) => typeof line === 'string');
  return paragraphs([lines, skippedLines(summary)], page.width);
}

function storedLines(summary: PullSummary, { passIf }: PullFlags): string[] {
  const { trajectories, subAgents, added, updated, passed, failed, unknown, scores } = summary;
  if (trajectories === 0) return [];
  const helpers = subAgents > 0 ? ` and ${counted(subAgents, 'sub-agent')}` : '';
  const names = scores.slice(0, mostNamed).join(', ');
  const advice = passIf ? 'The rule could judge none of them.' : 'Give outcomes with --pass-if.';
  return [
    `Read ${counted(trajectories, 'run')}${helpers}: ${added} added, ${updated} updated, ${trajectories - added - updated} already in the store.`,
    `${passed} passed, ${failed} failed, ${unknown} with no verdict.`,
    ...(unknown < trajectories
      ? []
      : [names ? `${advice} Their scores are: ${names}.` : 'They have no scores yet.']),
  ];
}

function skippedLines({ skipped }: PullSummary): string[] {
  if (skipped.length === 0) return [];
  return [
    `Skipped ${skipped.length}:`,
    ...skipped.slice(0, mostNamed).map(({ trace, reason }) => `  ${trace}: ${reason}`),
    ...(skipped.length > mostNamed ? ['  Add --json to see them all.'] : []),
  ];
}
