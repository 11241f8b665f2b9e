import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { UnrepeatError, UsageError } from '../../core/errors.js';
import type { Kit } from '../../methods/method.js';
import { readList } from '../../system/list-file.js';
import { readText } from '../../system/text-file.js';
import type { TaskSettings } from './settings.js';

/** What the user gives single methods. */
export type Equipment = Pick<Kit, 'principles' | 'documents' | 'critics'>;

const mostBytes = 32 * 2 ** 20;

export async function equipmentOf({ principles, documents, critics }: TaskSettings): Promise<Equipment> {
  return {
    principles: principles === undefined ? undefined : await principlesIn(principles),
    documents: documents === undefined ? undefined : await documentsIn(documents),
    critics,
  };
}

async function principlesIn(file: string): Promise<string[]> {
  const key = ['principle', 'rule', 'text'];
  const items = await readList(file, {
    key,
    within: ['principles', 'rules', 'constitution'],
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
  for (const file of files) documents.push({ name: basename(file), text: await readText(file) });
  return documents;
}
