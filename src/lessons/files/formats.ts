import { type Lesson, lessonText } from '../../core/lesson.js';
import { unique } from '../../core/lists.js';
import { type Cell, csvOf } from '../../platform/files/csv.js';
import { contentFields, contentOf } from '../../platform/store/lesson-schema.js';
import { fieldsComment } from './fields-comment.js';

const heading = '## Lessons from earlier tasks\n\nFollow those that apply.\n';

/** A lesson stays inside its bullet: it can open no heading, fence, list or comment of its own. */
function bullet(lesson: Lesson): string {
  const lines = lessonText(lesson).split(/\s*\n(?=Example: )/);
  const inline = (line: string): string =>
    line
      .replace(/\s+/g, ' ')
      .replace(/<(?=[!/?a-z])/gi, '\\<')
      .replace(/^(?=#+ |>|```|~~~|[-+*] )/, '\\');
  return `- ${lines.map(inline).join('\n  ')}\n`;
}

/** The text of a bullet whose lines were joined. */
export const fromBullet = (joined: string): string =>
  joined.replace(/\\(?=<[!/?a-z])|^\\(?=[-#>`~+*])/gi, '').replace(/(?<=\S) Example: /, '\nExample: ');

/** Format 1 had no number, and kept a lesson's logic only in its words. */
export const fileFormat = 2;

/** Later columns follow those of format 1, which keep their places. */
const firstColumns = 'id version status text when rule example type tools cues reason pinned'.split(' ');
const columns = unique([...firstColumns, ...contentFields, 'format']);

/** Without its evidence, which means nothing away from the store. */
function recordOf(lesson: Lesson): object {
  const { id, version, status, reason, pinned } = lesson;
  const text = lessonText(lesson);
  return { id, version, status, text, ...contentOf(lesson), reason, pinned, format: fileFormat };
}

function cellOf(value: unknown): Cell {
  if (Array.isArray(value)) return value.join('; ');
  return typeof value === 'object' ? JSON.stringify(value) : (value as Cell);
}

function rowOf(lesson: Lesson): Record<string, Cell> {
  const fields = Object.entries(recordOf(lesson));
  return Object.fromEntries(fields.map(([name, value]) => [name, cellOf(value)]));
}

/** What an agent that reads the file needs. */
export const bulletList = (lessons: readonly Lesson[]): string =>
  `${heading}\n${lessons.map(bullet).join('')}`;

/** `lessons import` reads each of these back. */
export const lessonFormats = {
  markdown: (lessons: readonly Lesson[]): string => bulletList(lessons) + fieldsComment(lessons, fileFormat),
  jsonl: (lessons: readonly Lesson[]): string =>
    lessons.map((lesson) => `${JSON.stringify(recordOf(lesson))}\n`).join(''),
  csv: (lessons: readonly Lesson[]): string => csvOf(columns, lessons.map(rowOf)),
};
