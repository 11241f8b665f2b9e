import type { Verdict } from '../../core/trial.js';
import { redactedJson } from '../redaction/redact.js';
import { noteChanges } from './browse/changes.js';
import { now, type Sql } from './database.js';

interface VerdictRow {
  kind: 'check' | 'grade';
  body: string;
}

/** Repeating the latest verdict of its kind and judge adds nothing. */
export async function appendVerdict(
  sql: Sql,
  trace: string,
  kind: VerdictRow['kind'],
  verdict: Verdict,
): Promise<void> {
  const entry = { kind, body: redactedJson(verdict) };
  const earlier = await sql
    .selectFrom('verdicts')
    .select(['kind', 'body'])
    .where('trace', '=', trace)
    .orderBy('position')
    .execute();
  const peer = earlier.findLast((other) => other.kind === kind && parse(other).judge === verdict.judge);
  if (peer?.body === entry.body) return;

  await sql
    .insertInto('verdicts')
    .values({ ...entry, trace, position: earlier.length, created_at: now() })
    .execute();
  const passed = passedColumn(prevailing([...earlier, entry]));
  await sql.updateTable('traces').set({ passed }).where('id', '=', trace).execute();
  await noteChanges(sql, [trace]);
}

/** The grades of trajectories that have no verdict yet, whose rows already say whether they passed. */
export async function firstVerdicts(
  sql: Sql,
  grades: readonly { trace: string; verdict: Verdict }[],
): Promise<void> {
  const kind = 'grade' as const;
  const created_at = now();
  const rows = grades.map(({ trace, verdict }) => ({
    trace,
    position: 0,
    kind,
    created_at,
    body: redactedJson(verdict),
  }));
  if (rows.length > 0) await sql.insertInto('verdicts').values(rows).execute();
}

export function passedColumn(verdict: Verdict | undefined): number | null {
  return typeof verdict?.passed === 'boolean' ? Number(verdict.passed) : null;
}

/** For each trace that has any: all its verdicts, oldest first, and the one that counts. */
export async function verdictsOf(
  sql: Sql,
  traces: readonly string[],
): Promise<Map<string, { verdict?: Verdict; verdicts: Verdict[] }>> {
  const rows = await sql
    .selectFrom('verdicts')
    .select(['trace', 'kind', 'body'])
    .where('trace', 'in', traces)
    .orderBy('position')
    .execute();
  const entries = new Map<string, VerdictRow[]>();
  for (const row of rows) entries.set(row.trace, [...(entries.get(row.trace) ?? []), row]);
  return new Map(
    [...entries].map(([id, list]) => [id, { verdict: prevailing(list), verdicts: list.map(parse) }]),
  );
}

function prevailing(entries: readonly VerdictRow[]): Verdict | undefined {
  const all = entries.map((entry) => ({ kind: entry.kind, verdict: parse(entry) }));
  const firm = all.filter(({ verdict }) => !verdict.provisional);
  const person = firm.findLast(({ verdict }) => verdict.judge === 'person');
  const other = firm.findLast(({ kind }) => kind === 'grade') ?? firm.at(-1);
  const opinion =
    other?.verdict.passed == null ? all.findLast(({ verdict }) => verdict.provisional) : undefined;
  return (person ?? opinion ?? other)?.verdict;
}

function parse({ body }: VerdictRow): Verdict {
  return JSON.parse(body);
}
