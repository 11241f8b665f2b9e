import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { OwnMemory } from '../attach/memory/index.js';
import type { Trace } from '../core/trial.js';
import type { Personal } from '../platform/redaction/personal.js';
import type { Skipped } from '../traces/format.js';
import { type Owner, ownLogs } from '../traces/projects/own-logs.js';
import { readTraces } from '../traces/read-traces.js';
import { Refusal } from './http.js';
import { route } from './route.js';

export function fileRoute(memory: OwnMemory, redact?: readonly Personal[], owner?: Owner) {
  return route({
    method: 'post',
    path: '/files/{id}',
    summary: 'Import any file that `import` reads. The id is its name',
    takesFile: true,
    output: z.object({
      trajectories: z.int(),
      added: z.int(),
      skipped: z.array(z.object({ line: z.int(), reason: z.string() })),
    }),
    async answer(_, name, { body }) {
      const traces = tracesIn(body, name, redact);
      const admitted = owner ? ownLogs(traces, { ...owner, store: await memory.store() }) : traces;
      const { ids, ...summary } = await memory.import(admitted);
      if (ids.length > 0) return summary;
      throw new Refusal(400, `${name}: ${summary.skipped[0]?.reason ?? 'The file holds no run.'}`);
    },
  });
}

/** The name is only recorded. It never becomes part of a path. */
async function* tracesIn(
  bytes: Buffer,
  file: string,
  redact?: readonly Personal[],
): AsyncIterable<Trace | Skipped> {
  const folder = await mkdtemp(join(tmpdir(), 'unrepeat-'));
  try {
    const path = join(folder, 'upload');
    await writeFile(path, bytes);
    for await (const item of readTraces(path, { redact })) {
      if ('reason' in item) yield { ...item, file };
      else yield item.source.file === path ? { ...item, source: { ...item.source, file } } : item;
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
