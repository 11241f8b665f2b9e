// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** @type {(path: string) => number} */
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: 'inherit' });
}
const sources = ['src', 'web'].flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
);
if (!changedAt('dist/web/app.js') || changedAt('dist/cli/main.js') < Math.max(...sources.map(changedAt)))
  await import('./build.js');
