import { basename } from 'node:path';
import { UnrepeatError } from '../../core/errors.js';
import type { Verdict } from '../../core/trial.js';
import { type Row, readTable } from '../../platform/files/table.js';
import type { ReadTrace } from '../format.js';
import { type Field, numberOf, outcomeOf, textOf } from '../values.js';
import type { Outcomes } from './outcomes.js';

const idColumns = [
  'id',
  'trajectory',
  'trajectory_id',
  'trace_id',
  'traceid',
  'conversation_id',
  'session_id',
  'thread_id',
  'run_id',
  'custom_id',
  'instance_id',
  'task_id',
  'task',
  'file',
];
const outcomeColumns = [
  'outcome',
  'passed',
  'pass',
  'verdict',
  'success',
  'resolved',
  'correct',
  'is_correct',
  'passed?',
  'grade',
  'result',
  'pass/fail',
  'label',
  'status',
  'reward',
  'score',
];
const feedbackColumns = ['feedback', 'comment', 'reason', 'note', 'notes'];

interface OutcomeRow {
  id: string;
  line: number;
  verdict: Verdict;
}

/** Outcomes from a table with an id and an outcome on each row. They count as a person's word, so they prevail. */
export async function sideFile(file: string): Promise<Outcomes> {
  const entries = new Map<string, OutcomeRow>();
  for (const row of await readTable(file, { columns: [idColumns, outcomeColumns] })) {
    const entry = entryOf(row, file);
    if (!entry) continue;
    const key = keyOf(entry.id, numberOf(row.values.trial));
    const earlier = entries.get(key);
    if (earlier && earlier.verdict.passed !== entry.verdict.passed) {
      throw new UnrepeatError(
        `${file}, line ${row.line}: ${entry.id} has another outcome on line ${earlier.line}. Remove one, or add a "trial" column.`,
      );
    }
    entries.set(key, entry);
  }
  const unused = new Set(entries.values());
  return {
    verdictFor(trace) {
      const keys = idsOf(trace).flatMap((id) => [keyOf(id, trace.source.trial), keyOf(id)]);
      const entry = keys.map((key) => entries.get(key)).find(Boolean);
      if (entry) unused.delete(entry);
      return entry?.verdict;
    },
    warning() {
      if (entries.size === 0) return `${file} holds no outcomes.`;
      const [first] = unused;
      return (
        first &&
        `${unused.size} of ${entries.size} ids in ${file} match no run, such as "${first.id}" on line ${first.line}.`
      );
    },
  };
}

/** Nothing for a row whose outcome is left open. */
function entryOf({ line, values }: Row, file: string): OutcomeRow | undefined {
  const cell = (names: readonly string[]): Field => values[names.find((name) => name in values) ?? ''];
  const id = textOf(cell(idColumns)).trim();
  const written = textOf(cell(outcomeColumns)).trim();
  if (/^(?:|unknown|null|n\/a|-)$/i.test(written)) return undefined;
  const passed = outcomeOf(written);
  if (passed === undefined)
    throw new UnrepeatError(
      `${file}, line ${line}: "${written.slice(0, 40)}" is not an outcome. Write pass or fail, true or false, 1 or 0.`,
    );
  if (id === '')
    throw new UnrepeatError(
      `${file}, line ${line}: The row has an outcome but no id. Add the id, or remove the row.`,
    );
  return {
    id,
    line,
    verdict: { passed, judge: 'person', feedback: textOf(cell(feedbackColumns)).trim() || undefined },
  };
}

/** A spreadsheet may write the id 7 as 7.0, and a trace viewer may show a hexadecimal id in capitals. */
function keyOf(id: string, trial?: number): string {
  const plain = id
    .trim()
    .replace(/^(\d+)\.0+$/, '$1')
    .replace(/^(?:0x)?([\da-f-]{16,})$/i, (_id, digits: string) => digits.toLowerCase());
  return `${trial ?? ''} ${plain}`;
}

/** From the most particular to the least. Harnesses that write a file for each task put its id only in the name. */
function idsOf({ source, aliases = [], trajectory }: ReadTrace): string[] {
  const name = basename(source.file ?? '');
  const files =
    source.parent === undefined
      ? [source.file, name, name.replace(/(?:\.(?:gz|jsonl?|traj|atif))+$/, '')]
      : [];
  return [source.id, ...aliases, trajectory.task.id, ...files].filter((id) => id !== undefined);
}
