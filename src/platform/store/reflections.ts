import { fingerprint } from '../../core/json.js';
import type { ReflectionStore } from '../../core/store.js';
import type { Task } from '../../core/trial.js';
import { redact, redactedJson } from '../redaction/redact.js';
import { type Database, now, type Sql, type TextSearch } from './database.js';

/** Characters of a task by which like ones are found. */
const mostInput = 2000;

export const keptInput = ({ input }: Task): string => redact(input).slice(0, mostInput);

export function reflectionStore({ agent, read, write }: Database, index: TextSearch): ReflectionStore {
  const keyOf = ({ id, input }: Task): string => fingerprint([id, input]);
  const newestFirst = (sql: Sql, task: Task) =>
    sql
      .selectFrom('reflections')
      .select(['position', 'body'])
      .where('agent', '=', agent)
      .where('task_key', '=', keyOf(task))
      .orderBy('position', 'desc');

  return {
    add: (task, reflection) =>
      write(async (sql) => {
        const input = keptInput(task);
        const body = redactedJson({ ...reflection, input });
        const earlier = await newestFirst(sql, task).execute();
        if (earlier.some((row) => row.body === body)) return;
        const position = (earlier[0]?.position ?? 0) + 1;
        await sql
          .insertInto('reflections')
          .values({ agent, task_key: keyOf(task), position, body, created_at: now() })
          .execute();
        await index.put(sql, agent, 'task', keyOf(task), input);
      }),

    async latest(task, limit) {
      const rows = await newestFirst(read, task).limit(limit).execute();
      return rows.reverse().map(({ body }) => {
        const { input: _, ...reflection } = JSON.parse(body);
        return reflection;
      });
    },

    search: async (text, limit) =>
      (await index.reflections(read, agent, text, limit)).map(({ body }) => JSON.parse(body)),
  };
}
