import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { machine } from './coding-project.js';

/** A page's blocks of commands in order, each with the `text` blocks that quote its output. */
function stepsOf(page: string) {
  const text = readFileSync(page, 'utf8');
  const steps: { place: string; commands: string; quoted: string[] }[] = [];
  for (const { 1: language, 2: code, index } of text.matchAll(/^```(\w*)\n(.*?)^```/gms)) {
    const place = `${page}:${text.slice(0, index).split('\n').length}`;
    if (language === 'sh') steps.push({ place, commands: code, quoted: [] });
    if (language === 'text') steps.at(-1)!.quoted.push(code);
  }
  return steps;
}

const squeezed = (text: string) => text.replace(/\s+/g, ' ').trim();

/** The quoted lines that the output lacks. A page may leave lines out and wrap them otherwise, and `…` stands for any text. */
export function linesMissingFrom(output: string, quoted: string) {
  const whole = squeezed(output);
  return quoted
    .split('\n')
    .filter((line) => !line.split('…').every((part) => whole.includes(squeezed(part))));
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** `serve` runs until it is stopped, so it goes in the reader's second terminal, in the place of the last one. */
const secondTerminal = (port: number) => `
second_terminal() {
  if [ -n "\${server-}" ]; then kill "$server"; wait "$server"; fi
  "$@" --port ${port} &
  server=$!
  until curl --silent --output /dev/null 127.0.0.1:${port}; do kill -0 "$server"; sleep 0.2; done
}`;

/** All that is not run as the page has it. */
const standIns = (provider: string, port: number): [RegExp, string][] => [
  [/^npm start\b/gm, 'unrepeat demo --model none'],
  [/^npm (?:test|install)\b.*/gm, ':'], // CI and the package suite run these.
  [/--model local\b/g, '--model openai:gpt-5-mini'],
  [/--upstream (?:local|https:\S+)/g, `--upstream ${provider}`],
  [/\b4318\b/g, `${port}`],
  [/^unrepeat serve\b/gm, 'second_terminal $&'],
  [/^unrepeat init\b/gm, '$& --yes'], // Its questions need a terminal; test/slow/projects answers them.
];

/** An empty home, and an empty folder `work`, with this checkout installed as `npm install -g .` does it. */
export function newcomer(provider: string) {
  const { at, env, write, repository } = machine();
  const links = { 'prefix/lib/node_modules/unrepeat': '.', 'prefix/bin/unrepeat': 'dist/cli/main.js' };
  for (const [link, target] of Object.entries(links)) {
    mkdirSync(dirname(at(link)), { recursive: true });
    symlinkSync(resolve(target), at(link));
  }
  mkdirSync(at('work'));
  const installed = { PATH: `${join(at('prefix'), 'bin')}:${env.PATH}`, npm_config_prefix: at('prefix') };
  const keys = { OPENAI_API_KEY: 'test', OPENAI_BASE_URL: provider };
  const quiet = { npm_config_update_notifier: 'false' };
  return { at, write, repository, provider, env: { ...env, ...installed, ...keys, ...quiet } };
}

const boundary = '--- the next block ---\n';

/** Runs a page's commands in one shell, until one fails. Gives the steps that were begun, each with what it printed. */
export async function follow(page: string, { at, env, provider }: ReturnType<typeof newcomer>) {
  const steps = stepsOf(page);
  const port = await freePort();
  const blocks = steps.map(({ commands }) =>
    standIns(provider, port).reduce((code, [from, to]) => code.replace(from, to), commands),
  );
  const script = [
    'set -eo pipefail',
    'exec 2>&1',
    secondTerminal(port),
    ...blocks.map((code) => `printf -- '${boundary}'\n${code}`),
  ];
  const stopServer = 'if [ -n "$server" ]; then kill "$server"; wait "$server"; fi';
  const shell = spawn('bash', ['-c', [`trap '${stopServer}' EXIT`, ...script].join('\n')], {
    cwd: at('work'),
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void shell.kill());
  let output = '';
  shell.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
  });
  const [status] = await once(shell, 'close');
  const printed = output.split(boundary).slice(1);
  return { status, steps: printed.map((output, number) => ({ ...steps[number], output })) };
}
