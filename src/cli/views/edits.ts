import type { Round } from '../../lab/identity/reflect/index.js';
import { inColumns } from './beside.js';
import { rowsOf } from './page.js';
import { counted } from './text.js';

type Shown = Round['edits'][number];

const statuses = { waiting: 'waiting for approval', stale: 'not made, since its line has changed' };

function editRows({ id, file, status, old, line, after, reason, evidence }: Shown, width: number): string[] {
  const marked = (mark: string, text?: string): string[] =>
    text ? [...rowsOf(text, width - 4)].map((row, at) => `  ${at === 0 ? mark : ' '} ${row}`) : [];
  const places = evidence.slice(0, 2).map(({ trajectory, step }) => `${trajectory.slice(0, 8)} step ${step}`);
  return [
    `${id}  ${file}  ${statuses[status as keyof typeof statuses] ?? status}`,
    ...marked(' ', after).slice(-1),
    ...marked('-', old),
    ...marked('+', line),
    ...marked('#', `${reason}: ${counted(evidence.length, 'run')}, such as ${places.join(' and ')}`),
  ];
}

function roundRows({ edits, skipped }: Round, width: number): string[] {
  const rows = [
    ...edits.flatMap((edit) => [...editRows(edit, width), '']),
    ...skipped.flatMap(({ type, reason }) => [...rowsOf(`No edit for "${type}". ${reason}`, width)]),
  ];
  return rows.length > 0 ? rows : ['No mistake recurs among the new runs.'];
}

export const roundText = (round: Round, width: number): string =>
  roundRows(round, width).join('\n').trimEnd();

export function besideText(
  { folders, rounds }: { folders: readonly string[]; rounds: readonly Round[][] },
  width: number,
): string {
  const column = Math.floor((width - 2) / 2);
  const sections = rounds.map((sides, at) => {
    const [left = [], right = []] = sides.map((round, side) => [
      ...rowsOf(`${folders[side]}`, column),
      ...roundRows(round, column),
    ]);
    return [`Round ${at + 1}`, ...inColumns(left, right, column)].join('\n').trimEnd();
  });
  return sections.join('\n\n');
}
