import { type Lesson, lessonText } from '../../core/lesson.js';
import { csvOf } from '../../platform/files/csv.js';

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

const columns = [
  'id',
  'version',
  'status',
  'text',
  'when',
  'rule',
  'example',
  'type',
  'tools',
  'cues',
  'reason',
  'pinned',
];

/** Without its evidence, which means nothing away from the store. */
function recordOf(lesson: Lesson) {
  const { id, version, status, when, rule, example, type, tools, cues, reason, pinned } = lesson;
  return {
    id,
    version,
    status,
    text: lessonText(lesson),
    when,
    rule,
    example,
    type,
    tools,
    cues,
    reason,
    pinned,
  };
}

/** `lessons import` reads each of these back. */
export const lessonFormats = {
  markdown: (lessons: readonly Lesson[]): string => `${heading}\n${lessons.map(bullet).join('')}`,
  jsonl: (lessons: readonly Lesson[]): string =>
    lessons.map((lesson) => `${JSON.stringify(recordOf(lesson))}\n`).join(''),
  csv: (lessons: readonly Lesson[]): string =>
    csvOf(
      columns,
      lessons
        .map(recordOf)
        .map((one) => ({ ...one, tools: one.tools?.join('; '), cues: one.cues?.join('; ') })),
    ),
};
