// Installs and builds whatever is missing or stale, so that `npm start`, `npm test` and `npm install -g .` work
// on a fresh clone, and none of them builds again what another has built.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** @type {(path: string) => number} */
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// As `prepare`, this may run inside an install that has not yet written its lock files.
const needsInstall =
  process.env.npm_lifecycle_event === 'prepare'
    ? !existsSync('node_modules/vite')
    : changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json');
if (needsInstall) {
  // The flags of an outer `npm install -g` or `npm pack --dry-run` are inherited, so they are turned off.
  const flags = '--global=false --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund';
  // `npm pack` keeps standard output for its own result.
  execSync(`npm ci ${flags}`, { stdio: ['inherit', process.stderr, 'inherit'] });
}
const sources = ['src', 'web'].flatMap((folder) => [
  folder,
  ...readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
]);
const settings = ['package.json', 'package-lock.json', 'tsconfig.json'];
const scripts = ['scripts/build.js', 'scripts/bundle-hook.js'];
const lastChange = Math.max(...[...sources, ...settings, ...scripts].map(changedAt));
// This file is the last that a build writes.
if (changedAt('dist/cli/hook-LICENSES.md') < lastChange) {
  console.error('Building unrepeat, which takes about half a minute…');
  await import('./build.js');
}
