import type { ShownRun } from '../../browse/show-run.js';
import { callText } from '../../core/message.js';
import { clipped } from '../../core/text.js';
import type { Step } from '../../core/trial.js';
import { rowsOf } from './page.js';
import { creditOf } from './runs.js';
import { counted } from './text.js';

export interface Layout {
  width: number;
  /** Cuts nothing short. */
  full?: boolean;
}

/** The rows that a step's text gets before it is cut short. */
const room = { system: 2, tool: 3, user: 12, assistant: 12, faulty: 60 };

/** A step of the run as rows. Every row of the trace's own text begins with a bar, so none can pass for ours. */
export function stepRows(
  { trajectory: { steps, interventions = [] }, faults }: Pick<ShownRun, 'trajectory' | 'faults'>,
  at: number,
  { width, full }: Layout,
): string[] {
  const step = steps[at] as Step;
  const { index, text, calls = [], images = [], reasoning } = step;
  const own = faults.filter((fault) => fault.step === index);
  const most = (rows: number): number => {
    if (full) return Infinity;
    return own.length > 0 ? room.faulty : rows;
  };
  const quoted = (part: string, rows: number, bar = '│'): string[] =>
    cut(part, width - 6, most(rows)).map((row) => `    ${bar} ${row}`.trimEnd());
  // Steps that were cut from one message share its index, and the explanation follows the last of them.
  const explained = steps[at + 1]?.index === index ? [] : own;
  const before = steps[at - 1]?.index === index ? [] : interventions.filter((one) => one.step === index);
  return [
    ...before.flatMap(({ cause, move, sign, note }) => [
      `  ! ${clipped(cause, 40)} (${move})`,
      ...quoted(note && sign.includes('\n') ? (sign.split('\n')[0] as string) : sign, 3),
      ...quoted(note, 12),
    ]),
    `${own.length > 0 ? '✗' : ' '}${String(index).padStart(2)} ${[...rowsOf(speakerOf(step), width - 6)][0]}`,
    ...quoted(reasoning ? `(thinking) ${reasoning}` : '', 2),
    ...quoted(text, room[step.role]),
    ...quoted(images.length > 0 ? `(${counted(images.length, 'image')})` : '', 1),
    ...calls.flatMap((call) => quoted(callText(call), 6, '│→')),
    ...explained.flatMap((fault) => {
      const title = `${fault === faults[0] ? 'Decisive' : 'Also'}: ${fault.typeName ?? 'no type fits'} (${creditOf(fault)})`;
      return [title, fault.reason]
        .flatMap((line) => cut(line, width - 6, Infinity))
        .map((row) => `    ✗ ${row}`);
    }),
  ];
}

function speakerOf({ role, speaker, result, injected }: Step): string {
  if (role === 'tool')
    return clipped(`${result?.name || speaker || 'tool'} ${result?.error ? 'failed' : 'returned'}`, 80);
  return clipped(`${speaker ?? role}${injected ? ' (written by the harness)' : ''}`, 80);
}

function cut(text: string, width: number, most: number): string[] {
  const rows: string[] = [];
  const whole = text.trim();
  for (const row of whole ? rowsOf(whole.slice(0, (most + 2) * width * 4), width - 1) : []) {
    if (row === '' && most < Infinity) continue;
    // Saying that one row is left out would take that row.
    if (rows.length > most) return [...rows.slice(0, most), `… ${counted(whole.length, 'character')} in all`];
    rows.push(row);
  }
  return rows;
}
