import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf, UnrepeatError, UsageError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import type { Store } from '../../core/store.js';
import { localModel } from '../../platform/models/local/index.js';
import { type Card, cardLines, labelOf } from './card.js';

export interface StoredReflector {
  folder: string;
  card: Card;
}

export const adapterFile = 'adapter.gguf';

/** Where every version of a reflector is, beside the work on the next. */
export function versionsFolderOf(storeFolder: string, name: string): string {
  if (/^[a-z\d][a-z\d_-]{0,63}$/.test(name)) return join(storeFolder, 'reflectors', name);
  throw new UsageError(
    `A reflector's name may have up to 64 lowercase letters, digits, - and _. ${JSON.stringify(name)} does not fit that.`,
  );
}

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).sort() : []);
const versionsIn = (versionsFolder: string): number[] =>
  namesIn(versionsFolder)
    .flatMap((name) => (/^[1-9]\d*$/.test(name) ? Number(name) : []))
    .sort((a, b) => a - b);

export const draftsIn = (versionsFolder: string): string[] =>
  namesIn(versionsFolder).flatMap((name) => (name.startsWith('draft-') ? join(versionsFolder, name) : []));

/** By name, and oldest first. */
function foldersIn(storeFolder: string): { name: string; version: number; folder: string }[] {
  const root = join(storeFolder, 'reflectors');
  return namesIn(root)
    .filter((name) => !name.includes('.'))
    .flatMap((name) =>
      versionsIn(join(root, name)).map((version) => ({
        name,
        version,
        folder: join(root, name, `${version}`),
      })),
    );
}

export const listReflectors = (storeFolder: string): StoredReflector[] =>
  foldersIn(storeFolder).map(({ folder }) => reflectorIn(folder));

/** `wanted` is a name, `NAME@VERSION`, or the folder of one version. */
export function findReflector(storeFolder: string, wanted: string): StoredReflector {
  const all = foldersIn(storeFolder);
  const found = all.findLast((one) => [one.name, labelOf(one)].includes(wanted.trim().toLowerCase()));
  if (found) return reflectorIn(found.folder);
  if (existsSync(join(wanted, 'card.json'))) return reflectorIn(resolve(wanted));
  const known =
    all.length > 0 ? `Choose from: ${all.map(labelOf).join(', ')}.` : '`unrepeat train` makes one.';
  throw new UsageError(`There is no reflector ${JSON.stringify(wanted)} in ${storeFolder}. ${known}`);
}

function reflectorIn(folder: string): StoredReflector {
  const path = join(folder, 'card.json');
  try {
    const card: Card = JSON.parse(readFileSync(path, 'utf8').trim());
    if (card.format > 1) throw new Error('it is from a newer release of unrepeat');
    if (!(card.settings?.base && card.data && card.scores))
      throw new Error('it does not describe a reflector');
    return { folder, card };
  } catch (cause) {
    throw new UnrepeatError(
      `Could not read ${path}: ${messageOf(cause)}. Upgrade, or restore or remove that folder.`,
      { cause },
    );
  }
}

export const engineBaseOf = ({ base, gguf }: Card['settings']): string => gguf ?? base;

export function modelOf({
  folder,
  card: { settings },
}: {
  folder: string;
  card: Pick<Card, 'settings'>;
}): Model {
  return localModel(engineBaseOf(settings), {
    adapter: join(folder, adapterFile),
    contextSize: settings.maxLength,
  });
}

/** A reflector's model, for `trainedReflector`. Give the store unless it is the default one. */
export const trainedModel = (
  wanted: string,
  { folder }: Pick<Store, 'folder'> = { folder: '.unrepeat' },
): Model => modelOf(findReflector(folder, wanted));

/** Moves a finished folder into place as the next version. */
export async function saveVersion(
  draft: string,
  versionsFolder: string,
  given: Omit<Card, 'version'>,
): Promise<StoredReflector> {
  await mkdir(versionsFolder, { recursive: true });
  const card = { ...given, version: (versionsIn(versionsFolder).at(-1) ?? 0) + 1 };
  const folder = join(versionsFolder, `${card.version}`);
  await writeFile(join(draft, 'card.json'), `${JSON.stringify(card, null, 2)}\n`);
  await writeFile(
    join(draft, 'README.md'),
    `# ${labelOf(card)}\n\n${cardLines(card)
      .map((line) => `- ${line}\n`)
      .join('')}`,
  );
  try {
    await rename(draft, folder);
    return { folder, card };
  } catch (error) {
    if (existsSync(folder)) return saveVersion(draft, versionsFolder, given); // Another training took that number.
    throw error;
  }
}
