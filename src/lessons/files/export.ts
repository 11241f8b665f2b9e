import { readFile, stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { UsageError } from '../../core/errors.js';
import type { Lesson } from '../../core/lesson.js';
import { replaceFile } from '../../platform/files/replace-file.js';
import { lessonFormats } from './formats.js';
import { hasSection, withSection } from './marked-section.js';

/** `section` is Markdown between marks, in a file whose other bytes stay as they are. */
export type LessonFormat = keyof typeof lessonFormats | 'section';

const byEnding: Record<string, LessonFormat> = {
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.csv': 'csv',
  '.md': 'markdown',
  '.markdown': 'markdown',
};

export function lessonsAs(format: LessonFormat, lessons: readonly Lesson[]): string {
  return format === 'section'
    ? withSection('', lessonFormats.markdown(lessons))
    : lessonFormats[format](lessons);
}

/** Gives the format that it wrote. A Markdown file that somebody else wrote only ever gets a section. */
export async function writeLessons(
  file: string,
  lessons: readonly Lesson[],
  given?: LessonFormat,
): Promise<LessonFormat> {
  const named = given ?? byEnding[extname(file).toLowerCase()];
  if (!named)
    throw new UsageError(`--out ${file} names no format. End it in .md, .jsonl or .csv, or add --format.`);
  const there = await stat(file).catch(() => undefined);
  if (there && !there.isFile()) throw new UsageError(`--out ${file} is no plain file. Name one.`);
  // Latin-1 keeps every byte, whatever the file's encoding.
  const before = there ? await readFile(file, 'latin1') : '';
  if (before.includes('\0'))
    throw new UsageError(
      `${file} is not UTF-8 text. Save it as that, or name another file. Nothing was changed.`,
    );

  const isOthers = before !== '' && (hasSection(before) || !before.startsWith(lessonFormats.markdown([])));
  const isForAgents = /^(?:agents|claude|gemini)\.md$/i.test(basename(file));
  const format = named === 'markdown' && (isOthers || isForAgents) ? 'section' : named;
  const bytes =
    format === 'section'
      ? Buffer.from(
          withSection(before, Buffer.from(lessonFormats.markdown(lessons)).toString('latin1')),
          'latin1',
        )
      : lessonsAs(format, lessons);

  await replaceFile(file, bytes);
  return format;
}
