import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { UnrepeatError, UsageError } from '../../core/errors.js';
import { readList } from '../../platform/files/list-file.js';
import { readText } from '../../platform/files/text-file.js';
import { statementsIn } from '../../platform/parsing/statements.js';
import type { MethodParts } from '../methods/method.js';
import type { TaskSettings } from './settings.js';

/** What the user gives single methods. */
export type MethodInputs = Pick<MethodParts, 'principles' | 'documents' | 'critics'>;

const mostBytes = 32 * 2 ** 20;

export async function equipmentOf({ principles, documents, critics }: TaskSettings): Promise<MethodInputs> {
  return {
    principles: principles === undefined ? undefined : await principlesIn(principles),
    documents: documents === undefined ? undefined : await documentsIn(documents),
    critics,
  };
}

async function principlesIn(file: string): Promise<string[]> {
  const within = ['principles', 'rules', 'constitution'];
  const key = ['principle', 'rule', 'text', ...within];
  const items = await readList(file, {
    key,
    within,
    itemsIn: (text) => statementsIn(text, [...within, 'principle', 'guidelines']),
    fromText: (head, rest) => ({ principle: [head, rest].filter(Boolean).join(' ') }),
  });
  return items.map(({ values }) => `${key.map((name) => values[name]).find(Boolean)}`.trim());
}

async function documentsIn(path: string): Promise<{ name: string; text: string }[]> {
  const { glob } = await import('tinyglobby');
  const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
  const names = isFolder
    ? await glob('**/*.{md,markdown,txt,rst}', { cwd: path, caseSensitiveMatch: false })
    : [];
  if (isFolder && names.length === 0)
    throw new UsageError(`${path} holds no .md, .txt or .rst file. Name another for --documents.`);
  const files = isFolder ? names.sort().map((name) => join(path, name)) : [path];
  let bytes = 0;
  for (const file of files) bytes += (await stat(file).catch(() => undefined))?.size ?? 0;
  if (bytes > mostBytes)
    throw new UnrepeatError(
      `${path} holds more than 32 MB. Name fewer documents, or give the critic a tool of your own.`,
    );
  const documents = [];
  for (const file of files) documents.push({ name: basename(file), text: await documentText(file) });
  const filled = documents.filter(({ text }) => text.trim());
  if (filled.length === 0) throw new UsageError(`${path} holds no text. Name another for --documents.`);
  return filled;
}

/** A NUL, a run of control characters, or the opening of a PDF. */
const binary = /\0|(?:(?!\s)\p{Cc}){2}|^%PDF-/u;

async function documentText(file: string): Promise<string> {
  const text = await readText(file);
  if (!binary.test(text)) return text;
  throw new UsageError(
    `${file} is not text. Save it as plain text or Markdown, or leave it out of --documents.`,
  );
}
