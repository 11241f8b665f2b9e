// Compiles src/ and web/ to dist/. Types are checked by `npm run typecheck`, which keeps this quick.
import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'vite';

const { resolve } = createRequire(import.meta.url);
rmSync('dist', { recursive: true, force: true });

// React's plugin would otherwise follow a test runner's setting, and build for development.
process.env.NODE_ENV = 'production';
await build({ configFile: 'web/vite.config.ts' });
const fontLicence = readFileSync(resolve('@fontsource-variable/inter/LICENSE'), 'utf8');
appendFileSync('dist/web/LICENSES.md', `\n## Inter (OFL-1.1)\n\n${fontLicence}`);

execFileSync(process.execPath, [resolve('typescript/bin/tsc'), '--noCheck'], { stdio: 'inherit' });
chmodSync('dist/cli/main.js', 0o755);
// This is last, because `ready.js` takes its output as the sign of a whole build.
await import('./bundle-hook.js');
