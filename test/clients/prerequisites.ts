import { execFile } from 'node:child_process';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { toScope } from '../../src/core/scope.js';
import { buildOnce, cachePath } from '../../src/platform/files/cache.js';
import { pythonFor } from '../../src/platform/processes/python.js';

export const run = promisify(execFile);
export const examples = resolve('examples/attach');

export const python = (): Promise<string> =>
  pythonFor(
    { name: 'clients', requirements: [resolve('test/clients/requirements.txt')], bytes: 1e8 },
    toScope(),
  );

export async function node22(): Promise<string> {
  const name = `node-${process.platform}-${process.arch}`;
  const folder = cachePath('node', '22.23.3');
  await buildOnce(folder, toScope(), async (draft) => {
    await run('npm', ['install', '--no-audit', '--no-fund', '--prefix', draft, `${name}@22.23.3`]);
  });
  return join(folder, 'node_modules', name, 'bin/node');
}
