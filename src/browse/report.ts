import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf, UnrepeatError, UsageError } from '../core/errors.js';
import type { Scope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { replaceFile } from '../platform/files/replace-file.js';
import { analyse } from './analysis.js';
import { catchUp } from './catch-up.js';
import { experimentList, experimentView } from './experiments.js';
import { typeView } from './failure-type.js';
import { findings } from './findings.js';
import { typesToFix } from './fixes.js';
import { lessonList, lessonView } from './lessons.js';
import { overview } from './overview.js';
import { page, type Snapshot } from './page.js';
import { status } from './status.js';

export interface Written {
  /** An absolute path. */
  file: string;
  bytes: number;
  runs: number;
  types: number;
  lessons: number;
  experiments: number;
}

/** One HTML file with the UI and its answers. It quotes a few steps of each type, stumble and lesson, and holds no whole run. */
export async function writeReport(
  store: Store,
  { out, agent }: { out: string; agent?: string },
  scope: Scope,
): Promise<Written> {
  if (!/\.html?$/i.test(out))
    throw new UsageError(`--out ${out} is not an HTML file. Give a name that ends in .html.`);
  if ((await stat(out).catch(() => undefined))?.isDirectory())
    throw new UsageError(`--out ${out} is a folder. Name a file.`);
  await listAll(store, scope);
  const { snapshot, ...counts } = await snapshotOf(store, agent, scope);
  const { html } = await page(snapshot);
  await replaceFile(out, html).catch((cause) => {
    throw new UnrepeatError(`Could not write ${out}: ${messageOf(cause)}. Name another file with --out.`, {
      cause,
    });
  });
  return { file: resolve(out), bytes: Buffer.byteLength(html), ...counts };
}

async function listAll(store: Store, { emit, signal }: Scope): Promise<void> {
  const total = await store.catalogue.backlog();
  let done = 0;
  await catchUp(store, (count) => {
    signal.throwIfAborted();
    done += count;
    if (done < total) emit({ type: 'progress', label: 'Indexing', done, total });
  });
}

async function snapshotOf(store: Store, agent: string | undefined, { signal }: Scope) {
  const summary = await overview(store);
  const lessons = await lessonList(store);
  const experiments = await experimentList(store);
  const views: Snapshot['views'] = {
    '/views/status': await status(store, agent),
    '/views/overview': summary,
    '/views/analysis': { value: await analyse(store, { signal }), isCurrent: true },
    '/views/fixes': await typesToFix(store),
    '/views/findings': { value: await findings(store, { signal }), isCurrent: true },
    '/views/lessons': lessons,
    '/views/experiments': experiments,
  };
  const details = [
    ['types', summary.types.map(({ id }) => id), typeView],
    ['lessons', lessons.map(({ id }) => id), lessonView],
    ['experiments', experiments.map(({ job }) => job), experimentView],
  ] as const;
  for (const [kind, ids, view] of details) {
    for (const id of ids) {
      signal.throwIfAborted();
      views[`/views/${kind}/${encodeURIComponent(id)}`] = await view(store, id);
    }
  }
  const { passed, failed, unknown } = summary.totals;
  return {
    snapshot: { at: new Date().toISOString(), views },
    runs: passed + failed + unknown,
    types: summary.types.filter(({ count, suspected }) => count + suspected > 0).length,
    lessons: lessons.length,
    experiments: experiments.length,
  };
}
