import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { startModelServer } from './model-server.js';

const main = resolve('dist/cli/main.js');

/** Runs the built command in a folder. The promise has the process, for tests that signal it. */
export function unrepeat(
  cwd: string,
  args: string[],
  { env = {}, input = '' }: { env?: NodeJS.ProcessEnv; input?: string } = {},
) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^UNREPEAT_(?!CACHE|THREADS)|_API_KEY$/.test(name),
  );
  const child = spawn(process.execPath, [main, ...args], {
    cwd,
    // No test reads or writes the trust of whoever runs it.
    env: { ...Object.fromEntries(inherited), XDG_CONFIG_HOME: resolve(cwd, '.user-config'), ...env },
  });
  child.stdin.on('error', () => {}).end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const ended = new Promise<number | null>((done) => child.on('close', done)).then((status) => ({
    status,
    ...output,
    json: args.includes('--json') && output.stdout ? JSON.parse(output.stdout) : undefined,
  }));
  return Object.assign(ended, { child });
}

/** A model server that lasts for one test, with the flags that name it. */
export async function servedModel(handler: Parameters<typeof startModelServer>[0]) {
  const server = await startModelServer(handler);
  onTestFinished(() => server.close());
  return { ...server, flags: ['--model', 'compatible:test', '--base-url', server.url] };
}
