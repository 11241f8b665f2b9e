import { basename, relative } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { approved, type LessonStatus, lessonStatuses, lessonText } from '../../core/lesson.js';
import type { Store } from '../../core/store.js';
import type { LessonFormat } from '../../lessons/files/export.js';
import { teamFileName, teamFileOf } from '../../lessons/team/team-file.js';
import { projectOf } from '../../platform/projects/project-of.js';
import type { Definition, Result } from '../command.js';
import { harmless } from '../harmless.js';
import { hasHooks } from '../next/situation.js';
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
    new Option(
      '--out <file>',
      'write to this file, in the format of its extension (default: standard output)',
    ),
    new Option(
      '--format <name>',
      'the format; `section` updates a marked section of the file (default: markdown)',
    ).choices(['markdown', 'jsonl', 'csv', 'section']),
    new Option(
      '--status <list>',
      'export the lessons with these statuses, or all (default: active,proven)',
    ).argParser(statuses),
  ],

  async action({
    args: [file],
    options: { out = file?.toString(), format, status, json },
    scope,
    store: open,
  }) {
    const [{ isForAgents, lessonsAs, writeLessons }, store] = await Promise.all([
      import('../../lessons/files/export.js'),
      open(),
    ]);
    if (out && basename(out) === teamFileName && !status && !format) return shared(store, out);
    const all = await store.lessons.list(status ?? approved);
    const isBesideHooks = out !== undefined && !status && isForAgents(out) && hasHooks();
    const lessons = isBesideHooks ? all.filter(({ always }) => always) : all;
    if (lessons.length < all.length) {
      const message = `Left out ${counted(all.length - lessons.length, 'lesson')} that the hooks deliver at the right moment. To write them too, add --status active,proven.`;
      scope.emit({ type: 'notice', message });
    }
    const waiting = status ? 0 : (await store.lessons.list(['candidate'])).length;
    if (waiting > 0) {
      const message = `Left out ${counted(waiting, 'candidate')}. To include one, approve it with \`unrepeat lessons approve ID\`.`;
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

export const share: Definition = {
  usage: 'share',
  summary: `Write the approved lessons to ${teamFileName}, to commit for your team`,
  examples: ['lessons share'],
  action: async ({ store }) => shared(await store(), relative('.', teamFileOf(projectOf('.')))),
};

async function shared(store: Store, out: string): Promise<Result> {
  const { shareLessons } = await import('../../lessons/team/share.js');
  const lessons = await shareLessons(store, out);
  return {
    json: {
      lessons: lessons.map((lesson) => ({ ...lesson, text: lessonText(lesson) })),
      out,
      format: 'jsonl',
    },
    text: `Wrote ${counted(lessons.length, 'lesson')} to ${out}. Commit it. The lessons take effect for a teammate once they have run \`unrepeat trust\`.`,
  };
}
