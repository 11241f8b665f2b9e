import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Scope } from '../../core/scope.js';
import { buildOnce, cachePath } from '../files/cache.js';
import { installLocked } from '../processes/npm.js';
// Pyodide and its dependencies as package-lock.json has them. A test keeps the two alike.
import packages from './pyodide-lock.json' with { type: 'json' };

export const pyodideVersion: string = packages['node_modules/pyodide'].version;

const cachedProject = (): string => cachePath('pyodide', pyodideVersion);

/** The package.json from which this very version resolves: ours where it is installed beside us, or the cache's. */
export function findPyodide(): string | undefined {
  const require = createRequire(import.meta.url);
  const folders = require.resolve.paths('pyodide') ?? [];
  const nearest = folders.map((folder) => join(folder, 'pyodide', 'package.json')).find(existsSync);
  if (nearest && require(nearest).version === pyodideVersion) return require.resolve('#package/package.json');
  return existsSync(cachedProject()) ? join(cachedProject(), 'package.json') : undefined;
}

/** The same, after installing it in the cache if it is nowhere. */
export async function fetchPyodide(scope: Scope): Promise<string> {
  const found = findPyodide();
  if (found) return found;
  await buildOnce(cachedProject(), scope, async (draft) => {
    const message = `Installing Pyodide to run Python, once: 14 MB, into ${cachedProject()}`;
    scope.emit({ type: 'notice', message });
    await installLocked(
      { name: 'Pyodide', dependencies: { pyodide: pyodideVersion }, packages },
      draft,
      scope,
    );
  });
  return join(cachedProject(), 'package.json');
}
