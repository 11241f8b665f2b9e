import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Outage } from '../../../core/errors.js';
import type { Scope } from '../../../core/scope.js';
import { buildOnce } from '../../files/cache.js';
import { download, head, hubFile } from '../../files/download.js';
import { type Pin, type PinnedFile, pinnedFile } from './catalogue.js';
import { shardIndex, shardsOf } from './convert/folder.js';
import { readLlamaConfig } from './convert/llama-config.js';
import { tokenizerMetadata } from './convert/tokenizer.js';

const mostMoves = 5;

export interface HubSource {
  repository: string;
  revision: string;
  /** A GGUF file. Without one, the repository's safetensors are meant. */
  file?: string;
}

/** Asks the hub, once, which commit and checksums a revision means. The answer is kept in `folder`. */
export async function pinOf(source: HubSource, folder: string, scope: Scope): Promise<Pin> {
  const path = join(folder, 'pin.json');
  await buildOnce(path, scope, async (draft) => {
    const first = await describe(source.repository, source.revision, source.file ?? 'config.json', scope);
    const pin = { commit: first.commit, files: [first.file] };
    if (!source.file) pin.files.push(...(await describeRest(source.repository, pin, folder, scope)));
    await writeFile(draft, JSON.stringify(pin));
  });
  return JSON.parse(await readFile(path, 'utf8'));
}

/** Reads the small files first, so that a model that cannot be converted is refused before the large ones. */
async function describeRest(
  repository: string,
  { commit, files }: Pin,
  folder: string,
  scope: Scope,
): Promise<PinnedFile[]> {
  const required = async (name: string): Promise<PinnedFile> =>
    (await describe(repository, commit, name, scope)).file;
  const optional = (name: string): Promise<PinnedFile[]> =>
    required(name).then(
      (file) => [file],
      (error) => (error instanceof Outage && error.kind === 'rejected' ? [] : Promise.reject(error)),
    );
  const index = await optional(shardIndex);
  const small = [
    await required('tokenizer.json'),
    await required('tokenizer_config.json'),
    ...(await optional('chat_template.jinja')),
    ...index,
  ];
  for (const file of [...files, ...small]) {
    await download(pinnedFile(repository, commit, file), join(folder, file.name), scope);
  }
  await tokenizerMetadata(folder, (await readLlamaConfig(folder)).vocab_size);
  const shards = index.length > 0 ? await shardsOf(folder) : ['model.safetensors'];
  return [...small, ...(await Promise.all(shards.map(required)))];
}

async function describe(
  repository: string,
  revision: string,
  name: string,
  scope: Scope,
): Promise<{ commit: string; file: PinnedFile }> {
  let remote = hubFile(repository, revision, name);
  // A large file's checksum and size stand on the redirect to its storage, and nowhere after it.
  let response = await head(remote, 'manual', scope);
  for (let moves = 0; moves < mostMoves; moves++) {
    const url = movedTo(response);
    if (!url) break;
    remote = { ...remote, url };
    response = await head(remote, 'manual', scope);
  }
  const commit = response.headers.get('x-repo-commit');
  if (response.headers.has('location') && !response.headers.has('x-linked-size'))
    response = await head(remote, 'follow', scope);
  const { headers } = response;
  const tag = headers.get('x-linked-etag') ?? (response.redirected ? null : headers.get('etag'));
  return {
    commit: commit ?? revision,
    file: {
      name,
      bytes: Number(headers.get('x-linked-size') ?? headers.get('content-length')) || undefined,
      sha256: tag?.match(/\b[0-9a-f]{64}\b/)?.[0],
    },
  };
}

/** A repository that was renamed first redirects to its new name, on the same hub and with no word of the file. */
function movedTo({ headers, url }: Response): string | undefined {
  const location = headers.get('location');
  if (!location || headers.has('x-repo-commit') || headers.has('x-linked-size')) return undefined;
  const target = new URL(location, url);
  return target.origin === new URL(url).origin ? target.href : undefined;
}
