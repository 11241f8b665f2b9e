import { readFile, stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { messageOf, UsageError } from '../../core/errors.js';
import type { Lesson } from '../../core/lesson.js';
import { editableText } from '../../platform/files/encoding.js';
import { replaceFile } from '../../platform/files/replace-file.js';
import { bulletList, lessonFormats } from './formats.js';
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

/** A file that a coding agent reads whole, in every session. */
export const isForAgents = (file: string): boolean => /^(?:agents|claude|gemini)\.md$/i.test(basename(file));

export function lessonsAs(format: LessonFormat, lessons: readonly Lesson[]): string {
  return format === 'section' ? withSection('', bulletList(lessons)) : lessonFormats[format](lessons);
}

/** Gives the format that it wrote. A Markdown file that somebody else wrote only ever gets a section. */
export async function writeLessons(
  file: string,
  lessons: readonly Lesson[],
  given?: LessonFormat,
): Promise<LessonFormat> {
  const named = given ?? byEnding[extname(file).toLowerCase()];
  if (!named)
    throw new UsageError(
      `--out ${file} has no known file extension. End it in .md, .jsonl or .csv, or add --format.`,
    );
  const there = await stat(file).catch(() => undefined);
  if (there && !there.isFile()) throw new UsageError(`--out ${file} is not a regular file. Name another.`);
  const isMarkdown = named === 'markdown' || named === 'section';
  const bytes = there ? await readFile(file) : Buffer.alloc(0);
  if (bytes.includes(0) && !isMarkdown)
    throw new UsageError(`${file} is not UTF-8 text. Name another file. Nothing was changed.`);
  const written = isMarkdown ? withLessons(file, bytes, lessons, named) : undefined;
  await replaceFile(file, written ?? lessonsAs(named, lessons));
  return written ? 'section' : named;
}

/** The file's bytes with the lessons in its section, or nothing where the whole file is ours to replace. */
function withLessons(
  file: string,
  bytes: Buffer,
  lessons: readonly Lesson[],
  named: LessonFormat,
): Buffer | undefined {
  try {
    const { text, encode } = editableText(bytes);
    const isOthers = text !== '' && (hasSection(text) || !text.startsWith(bulletList([])));
    if (named === 'markdown' && !isOthers && !isForAgents(file)) return undefined;
    return encode(withSection(text, bulletList(lessons)));
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`Cannot write to ${file}. ${messageOf(error)} Nothing was changed.`);
  }
}
