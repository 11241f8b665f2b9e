import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, Outage, type OutageKind } from '../../core/errors.js';
import type { Scope } from '../../core/scope.js';
import { outboundFetch } from '../network/outbound.js';
import { retryAfterMs } from '../parsing/retry-after.js';
import { buildOnce, bytesAt } from './cache.js';

export interface RemoteFile {
  url: string;
  /** Leave these out only where nobody publishes them. */
  sha256?: string;
  bytes?: number;
  /** `authorization` is dropped at a redirect to another origin. */
  headers?: Record<string, string>;
}

export interface Patience {
  /** Attempts in a row that may bring no new byte. */
  attempts: number;
  pauseMs: number;
  silenceMs: number;
}

const usualPatience: Patience = { attempts: 3, pauseMs: 1_000, silenceMs: 120_000 };
/** Hugging Face counts requests in windows of five minutes. */
const longestWaitMs = 300_000;

/** A file in a Hugging Face repository (`datasets/owner/name` for data). Honours HF_ENDPOINT and HF_TOKEN. */
export function hubFile(repository: string, revision: string, file: string): RemoteFile {
  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const path = file.split('/').map(encodeURIComponent).join('/');
  const token = process.env.HF_TOKEN?.trim();
  return {
    url: `${endpoint}/${repository}/resolve/${encodeURIComponent(revision)}/${path}`,
    ...(token && { headers: { authorization: `Bearer ${token}` } }),
  };
}

/**
 * Puts the file at `path`, unless one is there. An interrupted download resumes, and a file that fails
 * its checksum never reaches `path`. Throws `Outage`.
 */
export function download(
  file: RemoteFile,
  path: string,
  scope: Scope,
  patience = usualPatience,
): Promise<void> {
  const partial = `${path}.partial`;
  return buildOnce(path, scope, async (draft) => {
    // Without a checksum, nothing could tell that the pieces came from two different files.
    if (!file.sha256) await rm(partial, { force: true });
    const resumed = existsSync(partial);
    await fill(file, partial, scope, patience);
    let sound = await verify(file, partial, scope);
    if (!sound && resumed) {
      await fill(file, partial, scope, patience);
      sound = await verify(file, partial, scope);
    }
    if (!sound) {
      const advice = 'It was discarded. Try again, and check any proxy or mirror on the way.';
      throw new Outage('rejected', `${shown(file)} does not match its checksum or size. ${advice}`);
    }
    await rename(partial, draft);
  });
}

/** What `download` would still have to fetch; 0 also when the size is unknown. */
export async function missingBytes(file: Pick<RemoteFile, 'bytes'>, path: string): Promise<number> {
  if (existsSync(path)) return 0;
  return Math.max(0, (file.bytes ?? 0) - (await bytesAt(`${path}.partial`)));
}

/** Asks for the headers alone, with the patience of a download. A status of 400 or more is an `Outage`. */
export function head(file: RemoteFile, redirect: RequestInit['redirect'], scope: Scope): Promise<Response> {
  return retrying(scope, usualPatience, async () => {
    const signal = AbortSignal.any([scope.signal, AbortSignal.timeout(usualPatience.silenceMs)]);
    const response = await request(file, { method: 'HEAD', redirect, signal });
    if (response.status >= 400) throw statusOutage(file, response);
    return response;
  });
}

/** Like `fetch`, but a failure to connect is an `Outage`. */
async function request(file: RemoteFile, init: RequestInit): Promise<Response> {
  try {
    return await outboundFetch(file.url, {
      ...init,
      headers: { 'accept-encoding': 'identity', ...file.headers, ...init.headers },
    });
  } catch (error) {
    throw connectionOutage(file, error);
  }
}

function statusOutage(file: RemoteFile, { status, headers }: Response): Outage {
  const kind: OutageKind = status === 429 ? 'throttled' : status >= 500 ? 'overloaded' : 'rejected';
  // The hub answers 401 alike for a gated repository and for one that does not exist, and tells which here.
  const said = headers
    .get('x-error-message')
    ?.replace(/\p{Cc}|\.$/gu, '')
    .slice(0, 300);
  return new Outage(
    kind,
    `Could not fetch ${shown(file)}: the server answered ${status}${said ? ` (${said})` : ''}.`,
    {
      retryAfterMs: retryAfterMs(Object.fromEntries(headers), ''),
    },
  );
}

export function formatBytes(bytes: number): string {
  if (bytes >= 999.5e6) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 999.5e3 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

function fill(file: RemoteFile, partial: string, scope: Scope, patience: Patience): Promise<void> {
  const attempt = (): Promise<void> => transfer(file, partial, scope, patience.silenceMs);
  return retrying(scope, patience, attempt, () => bytesAt(partial));
}

/** An attempt that raised `progress` does not count against the patience. */
async function retrying<T>(
  scope: Scope,
  patience: Patience,
  attempt: () => Promise<T>,
  progress = async () => 0,
): Promise<T> {
  let furthest = await progress();
  for (let fruitless = 0; ; ) {
    try {
      return await attempt();
    } catch (error) {
      scope.signal.throwIfAborted();
      const reached = await progress();
      fruitless = reached > furthest ? 0 : fruitless + 1;
      furthest = Math.max(furthest, reached);
      if (!(error instanceof Outage && error.passing) || fruitless >= patience.attempts) throw error;
      const { message, retryAfterMs: asked = 0 } = error;
      if (asked > longestWaitMs) throw error;
      if (asked > 0)
        scope.emit({ type: 'warning', message: `${message} Trying again in ${asked / 1000} s.` });
      await sleep(asked + patience.pauseMs * fruitless, undefined, { signal: scope.signal });
    }
  }
}

async function transfer(file: RemoteFile, partial: string, scope: Scope, silenceMs: number): Promise<void> {
  const had = await bytesAt(partial);
  if (had > 0 && had >= (file.bytes ?? Infinity)) return;
  const stop = new AbortController();
  const silence = setTimeout(
    () => stop.abort(new DOMException('no data was received', 'TimeoutError')),
    silenceMs,
  );
  try {
    const signal = AbortSignal.any([scope.signal, stop.signal]);
    const response = await request(file, { signal, headers: had > 0 ? { range: `bytes=${had}-` } : {} });
    if (response.status === 416 && had > 0) return;
    if (!response.ok) throw statusOutage(file, response);
    let done = response.status === 206 ? had : 0;
    const total =
      file.bytes ?? (done + Number(response.headers.get('content-length') ?? Number.NaN) || undefined);
    const report = progressReporter(basename(partial, '.partial'), total, scope);
    const handle = await open(partial, done > 0 ? 'a' : 'w');
    try {
      for await (const chunk of chunks(file, response)) {
        silence.refresh();
        await handle.writeFile(chunk);
        done += chunk.length;
        if (done > (file.bytes ?? Infinity)) return;
        report(done);
      }
    } finally {
      await handle.close();
    }
    if (done < (file.bytes ?? 0)) throw connectionOutage(file, 'the download ended early');
  } finally {
    clearTimeout(silence);
    stop.abort();
  }
}

async function* chunks(file: RemoteFile, response: Response): AsyncGenerator<Uint8Array> {
  try {
    yield* response.body ?? [];
  } catch (error) {
    throw connectionOutage(file, error);
  }
}

function progressReporter(name: string, total: number | undefined, scope: Scope): (done: number) => void {
  let reportedAt = 0;
  return (done) => {
    if (done !== total && Date.now() - reportedAt < 100) return;
    reportedAt = Date.now();
    scope.emit({ type: 'progress', label: `Downloading ${name}`, done, total, unit: 'bytes' });
  };
}

/** Removes a file that fails. */
async function verify(file: RemoteFile, path: string, { signal }: Scope): Promise<boolean> {
  let sound = file.bytes === undefined || file.bytes === (await bytesAt(path));
  if (sound && file.sha256) {
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(path, { signal, highWaterMark: 1 << 22 })) hash.update(chunk);
    sound = hash.digest('hex') === file.sha256.toLowerCase();
  }
  if (!sound) await rm(path, { force: true });
  return sound;
}

function connectionOutage(file: RemoteFile, error: unknown): Outage {
  const kind = error instanceof Error && error.name === 'TimeoutError' ? 'timeout' : 'unreachable';
  const reason = messageOf((error instanceof Error && error.cause) || error).replaceAll(
    file.url,
    shown(file),
  );
  return new Outage(kind, `Could not fetch ${shown(file)}: ${reason || 'no connection'}.`, { cause: error });
}

/** Without a password or a signed query. */
function shown({ url }: RemoteFile): string {
  return url.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '');
}
