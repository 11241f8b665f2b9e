import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { UsageError } from '../../../core/errors.js';
import { fingerprint } from '../../../core/json.js';
import type { Scope } from '../../../core/scope.js';
import { buildOnce, cachePath } from '../../files/cache.js';
import { download, missingBytes } from '../../files/download.js';
import { type CatalogueModel, catalogue, defaultModel, type Pin, pinnedFile } from './catalogue.js';
import { type Precision, precisions } from './convert/precision.js';
import type { HubSource } from './hub.js';

/** Where a name leads. Making one touches no network and writes nothing. */
export interface Weights {
  /** Differs whenever the weights do. */
  name: string;
  /** The GGUF file, which `fetch` puts there. */
  path: string;
  /** What we keep for it in the cache; absent for the user's own GGUF file. */
  folder?: string;
  /** Whether it embeds rather than converses. Absent for a GGUF file, which may do either. */
  embeds?: boolean;
  /** Fetches the safetensors that it is converted from, and gives their folder. Absent for a GGUF file. */
  source?(scope: Scope): Promise<string>;
  missingBytes(scope: Scope): Promise<number>;
  fetch(scope: Scope): Promise<void>;
}

const hubName =
  /^(?:hf:)?(\w[\w.-]*\/\w[\w.-]*)(?:\/((?:\w[\w.+ -]*\/)*\w[\w.+ -]*\.gguf))?(?:@(\w[\w./-]*))?$/i;

export function findWeights(wanted: string = defaultModel): Weights {
  const { name, precision } = splitPrecision(wanted.trim());
  const entry = catalogue.find((entry) => entry.name === name.toLowerCase());
  if (entry) return fromCatalogue(entry, precision ?? entry.precision);
  const path = resolve(name.replace(/^~(?=[\\/])/, homedir));
  const onDisk = name !== '' && existsSync(path);
  if (onDisk && statSync(path).isDirectory()) return fromFolder(path, precision ?? 'q8_0');
  const [, repository, file, revision = 'main'] = hubName.exec(name) ?? [];
  if ((onDisk || file) && precision) {
    throw new UsageError(
      `A GGUF file is used as it is. Leave out ":${precision}", or name a folder of safetensors.`,
    );
  }
  if (onDisk) return fromFile(path);
  if (repository && !/\.gguf$/i.test(repository))
    return fromHub({ repository, revision, file }, precision ?? 'q8_0');
  throw new UsageError(
    `There is no local model or file ${JSON.stringify(wanted)}. Use ${catalogue.map(({ name }) => name).join(', ')}, ` +
      'a GGUF file or safetensors folder on disk, or OWNER/REPOSITORY[/FILE.gguf][@REVISION] on Hugging Face. ' +
      `Safetensors may end in ${precisions.map((precision) => `:${precision}`).join(', ')}.`,
  );
}

export function adapterAt(file: string): Pick<Weights, 'name' | 'path'> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(`There is no adapter ${file}. Name its GGUF file.`);
  return fromFile(resolve(file));
}

export function splitPrecision(wanted: string): { name: string; precision?: Precision } {
  const precision = precisions.find((precision) => wanted.toLowerCase().endsWith(`:${precision}`));
  return { name: precision ? wanted.slice(0, -precision.length - 1) : wanted, precision };
}

function fromCatalogue(entry: CatalogueModel, precision: Precision): Weights {
  const folder = cachePath('models', entry.name);
  return converted(
    entry.name,
    folder,
    folder,
    precision,
    pinned(entry.repository, folder, async () => entry),
    entry.embeds,
  );
}

function fromHub(source: HubSource, precision: Precision): Weights {
  const { repository, revision, file } = source;
  const name = `${repository}${file ? `/${file}` : ''}@${revision}`;
  const folder = cachePath('models', encodeURIComponent(name));
  const files = pinned(repository, folder, async (scope) =>
    (await import('./hub.js')).pinOf(source, folder, scope),
  );
  if (!file) return converted(name, folder, folder, precision, files);
  if (/-\d{5}-of-\d{5}\.gguf$/i.test(file)) {
    throw new UsageError(
      `${file} is one part of a split model. Download all the parts, and name the first on disk.`,
    );
  }
  return { name, path: join(folder, file), folder, ...files };
}

function fromFile(path: string): Weights {
  return { name: `${basename(path)}#${stamp([path])}`, path, ...nothingToFetch };
}

function fromFolder(source: string, precision: Precision): Weights {
  const parts = readdirSync(source).filter((name) =>
    /\.safetensors|^(config|tokenizer|chat_template)/i.test(name),
  );
  const name = `${basename(source)}#${stamp(parts.sort().map((part) => join(source, part)))}`;
  return converted(name, source, cachePath('models', encodeURIComponent(name)), precision, nothingToFetch);
}

type Fetching = Pick<Weights, 'missingBytes' | 'fetch'>;

const nothingToFetch: Fetching = { missingBytes: async () => 0, fetch: async () => {} };

function pinned(repository: string, folder: string, pin: (scope: Scope) => Promise<Pin>): Fetching {
  return {
    async missingBytes(scope) {
      let bytes = 0;
      for (const file of (await pin(scope)).files) bytes += await missingBytes(file, join(folder, file.name));
      return bytes;
    },
    async fetch(scope) {
      const { commit, files } = await pin(scope);
      for (const file of files)
        await download(pinnedFile(repository, commit, file), join(folder, file.name), scope);
    },
  };
}

function converted(
  name: string,
  source: string,
  folder: string,
  precision: Precision,
  files: Fetching,
  embeds = false,
): Weights {
  const path = join(folder, `${precision}.gguf`);
  return {
    name: `${name}:${precision}`,
    path,
    folder,
    embeds,
    source: (scope) => files.fetch(scope).then(() => source),
    missingBytes: async (scope) => (existsSync(path) ? 0 : files.missingBytes(scope)),
    fetch: (scope) =>
      buildOnce(path, scope, async (draft) => {
        await files.fetch(scope);
        const convert = embeds
          ? (await import('./convert/bert.js')).convertBert
          : (await import('./convert/llama.js')).convertLlama;
        await convert(source, draft, precision, scope);
      }),
  };
}

/** Changes whenever one of the files is written, without reading gigabytes. */
function stamp(paths: readonly string[]): string {
  const facts = paths.map((path) => {
    const found = statSync(path, { throwIfNoEntry: false });
    return [path, found?.size, found?.mtimeMs];
  });
  return fingerprint(facts, 10);
}
