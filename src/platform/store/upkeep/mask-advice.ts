import { type RawBuilder, sql as raw } from 'kysely';
import { mapStrings } from '../../../core/map-strings.js';
import type { Trace } from '../../../core/trial.js';
import { columnsOf } from '../add-trace.js';
import type { Sql } from '../database.js';
import { adviceMark, withoutAdviceThat } from '../erasure/advice.js';
import { addMarks } from '../erasure/marks.js';
import { closed, lineageOf } from '../lineage.js';
import { ofAgent, pagesOf } from './pages.js';
import { type Masking, withNewIds } from './quotations.js';

const holding = (agent: string, ...texts: string[]): RawBuilder<unknown> =>
  raw`${ofAgent(agent)} and (${raw.join(
    texts.map((text) => raw`body like ${`%${text}%`}`),
    raw` or `,
  )})`;

/** Other conversations were given lessons that quote the runs that go. That advice goes, and is marked. */
export async function maskAdvice(sql: Sql, agent: string, masking: Masking): Promise<void> {
  const { words } = masking;
  const marks = new Set<string>();
  function goes(advice: string): boolean {
    if (words.maskedAdvice(advice) === advice) return false;
    marks.add(adviceMark(agent, advice));
    return true;
  }
  const maskedUnder = <T>(field: string, value: T): T =>
    mapStrings(value, (text, key) => (key === field ? words.masked(text) : text));
  const cleared = <T>(value: T): T => withNewIds('advice', withoutAdviceThat(value, goes), masking);
  const changed = (body: string | null, change: (value: unknown) => unknown): string | null =>
    body && JSON.stringify(change(JSON.parse(body)));

  for await (const page of pagesOf(sql, 'conversations', ofAgent(agent)))
    for (const row of page) {
      const body = changed(row.body, cleared);
      const pending_body = changed(row.pending_body, (outcomes) => maskedUnder('feedback', outcomes));
      if (body === row.body && pending_body === row.pending_body) continue;
      const update = sql.updateTable('conversations').set({ body, pending_body });
      await update.where('agent', '=', agent).where('name', '=', row.name).execute();
    }
  for await (const page of pagesOf(sql, 'spans', holding(agent, '<advice>')))
    for (const { trace, id, body } of page) {
      const update = sql.updateTable('spans').set({ body: changed(body, cleared) as string });
      await update.where((eb) => eb.and({ agent, trace, id })).execute();
    }
  for await (const page of pagesOf(sql, 'traces', holding(agent, '<advice>', '"interventions":', '"retry":')))
    for (const row of page) {
      const stored: Trace = JSON.parse(row.body);
      const source = maskedUnder('text', stored.source);
      const trajectory = cleared(stored.trajectory);
      if (source !== stored.source || trajectory !== stored.trajectory)
        await replaceTrace(sql, row, { ...stored, source, trajectory });
    }
  await addMarks(sql, agent, [...marks]);
}

/** The lineage follows, so that the same run, sent again and cleared of the same advice, still finds it. */
async function replaceTrace(
  sql: Sql,
  row: { agent: string; id: string; lineage: string },
  trace: Trace,
): Promise<void> {
  const lineage = lineageOf(row.agent, trace) + (row.lineage.endsWith(closed) ? closed : '');
  await sql
    .updateTable('traces')
    .set({ lineage, ...columnsOf(trace) })
    .where('id', '=', row.id)
    .execute();
}
