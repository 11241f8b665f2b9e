import { sql as raw } from 'kysely';
import type { ConversationState } from '../../../core/conversation.js';
import type { Lesson } from '../../../core/lesson.js';
import { unspaced } from '../../language/words.js';
import type { Sql, TextSearch } from '../database.js';
import { isUnsearched, searchedWords } from '../lessons.js';
import { pagesOf } from '../upkeep/pages.js';
import { directionsIn, storedLogic } from './002-old-wording.js';

/** Gives every version of every lesson the logic that format 1 kept in its words. */
export async function addLogic(sql: Sql): Promise<void> {
  for (const table of ['lessons', 'lesson_versions'] as const)
    for await (const page of pagesOf(sql, table))
      for (const { agent, id, version, body } of page) {
        const lesson: Lesson = JSON.parse(body);
        const upgraded = JSON.stringify({ ...lesson, ...storedLogic(lesson) });
        if (upgraded === body) continue;
        const update = sql.updateTable(table).set({ body: upgraded });
        await update.where((eb) => eb.and({ agent, id, version })).execute();
      }
}

/** A note keeps its text, so it is put back as it was sent. */
export async function addDirections(sql: Sql): Promise<void> {
  for await (const page of pagesOf(sql, 'conversations', raw`body like '%For this request:%'`))
    for (const { agent, name, body } of page) {
      const state: ConversationState = JSON.parse(body as string);
      const notes = state.notes.map((note) => ({ ...note, directions: directionsIn(note.text) }));
      const update = sql.updateTable('conversations').set({ body: JSON.stringify({ ...state, notes }) });
      await update.where((eb) => eb.and({ agent, name })).execute();
    }
}

/** Format 1 indexed a Japanese sentence as one word, and never found a lesson by a cue such as "404". */
export async function mendSearch(sql: Sql, index: TextSearch): Promise<void> {
  for await (const page of pagesOf(sql, 'lessons'))
    for (const { agent, id, body } of page) {
      const lesson: Lesson = JSON.parse(body);
      const marking = sql.updateTable('lessons').set({ is_unsearched: 1 });
      if (isUnsearched(lesson)) await marking.where((eb) => eb.and({ agent, id })).execute();
      const words = searchedWords(lesson);
      if (unspaced.test(words)) await index.put(sql, agent, 'lesson', id, words);
    }
  for await (const page of pagesOf(sql, 'reflections'))
    for (const { agent, task_key, body } of page) {
      const { input = '' }: { input?: string } = JSON.parse(body);
      if (unspaced.test(input)) await index.put(sql, agent, 'task', task_key, input);
    }
}
