import { InvalidArgumentError, Option } from 'commander';
import { approved, type LessonStatus, lessonStatuses, lessonText } from '../../core/lesson.js';
import type { LessonFormat } from '../../lessons/files/export.js';
import type { Definition } from '../command.js';
import { harmless } from '../harmless.js';
import { counted } from '../views/text.js';

interface Flags {
  out?: string;
  format?: LessonFormat;
  status?: LessonStatus[];
  json?: boolean;
}

function statuses(text: string): LessonStatus[] {
  const named = text
    .toLowerCase()
    .split(',')
    .map((word) => word.trim());
  if (named.includes('all')) return [...lessonStatuses];
  const found = lessonStatuses.filter((status) => named.includes(status));
  if (found.length === new Set(named).size) return found;
  throw new InvalidArgumentError(`Give all, or any of ${lessonStatuses.join(', ')}.`);
}

export const exportLessons: Definition<Flags> = {
  usage: 'export [file]',
  summary: 'Write the lessons as Markdown, JSON Lines or CSV, or into a marked section of an AGENTS.md',
  examples: [
    'lessons export --out AGENTS.md',
    'lessons export --out lessons.jsonl',
    'lessons export --format csv --status all',
  ],
  options: () => [
    new Option('--out <file>', 'its ending gives the format (default: standard output)'),
    new Option('--format <name>', 'default: markdown').choices(['markdown', 'jsonl', 'csv', 'section']),
    new Option('--status <list>', 'which lessons (default: active,proven)').argParser(statuses),
  ],

  async action({
    args: [file],
    options: { out = file?.toString(), format, status, json },
    scope,
    store: open,
  }) {
    const [{ lessonsAs, writeLessons }, store] = await Promise.all([
      import('../../lessons/files/export.js'),
      open(),
    ]);
    const lessons = await store.lessons.list(status ?? approved);
    const waiting = status ? 0 : (await store.lessons.list(['candidate'])).length;
    if (waiting > 0) {
      const message = `Left out ${counted(waiting, 'candidate')}. \`unrepeat lessons approve\` makes one active.`;
      scope.emit({ type: 'notice', message });
    }
    const listed = lessons.map((lesson) => ({ ...lesson, text: lessonText(lesson) }));
    if (out === undefined || out === '-') {
      const text = lessonsAs(format ?? 'markdown', lessons);
      if (!json) process.stdout.write(process.stdout.isTTY ? harmless(text) : text);
      return { json: { lessons: listed }, text: '' };
    }
    const written = await writeLessons(out, lessons, format);
    return {
      json: { lessons: listed, out, format: written },
      text: `Wrote ${counted(lessons.length, 'lesson')} to ${written === 'section' ? 'the marked section of ' : ''}${out}.`,
    };
  },
};
