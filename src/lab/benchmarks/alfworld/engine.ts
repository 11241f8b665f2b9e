import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import { UnrepeatError } from '../../../core/errors.js';
import type { Json } from '../../../core/json.js';
import type { Scope } from '../../../core/scope.js';
import { keylessEnvironment } from '../../../platform/processes/process.js';
import { pythonFor } from '../../../platform/processes/python.js';
import type { Game } from './games.js';

export interface Observation {
  text: string;
  /** The game's goal holds. */
  won: boolean;
}

/** One game in a process of its own. If that dies or hangs, the call throws, so there is no verdict. */
export interface Engine {
  opening: string;
  /** The commands by which the engine's planner wins, where they were asked for. */
  plan: readonly string[];
  send(command: string): Promise<Observation>;
  close(): void;
}

const ours = (file: string): string =>
  createRequire(import.meta.url).resolve(`#package/bridges/alfworld/${file}`);

export function enginePython(scope: Scope): Promise<string> {
  const needs = 'Two of them are compiled, which takes Linux or macOS, a C++ compiler, make and CMake.';
  return pythonFor(
    { name: 'ALFWorld engine', requirements: [ours('requirements.txt')], bytes: 2e8, needs },
    scope,
  );
}

export async function startEngine(
  { id, content }: Game,
  scope: Scope,
  { plan = false, patienceMs = 300_000 } = {},
): Promise<Engine> {
  const { signal } = scope;
  // The package makes its data folder when it is imported, and the engine goes through sets in their order.
  const env = { ...keylessEnvironment(), ALFWORLD_DATA: tmpdir(), PYTHONHASHSEED: '0', PYTHONUTF8: '1' };
  const child = spawn(await enginePython(scope), [ours('play.py')], { env, signal });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const close = (): void => {
    child.kill('SIGKILL');
  };
  let errors = '';
  const note = (text: string): void => {
    errors = (errors + text).slice(-1000);
  };
  child.stderr.setEncoding('utf8').on('data', note);
  child.stdin.on('error', () => {});
  const ended = new Promise((done) =>
    child.on('error', ({ message }) => done(note(message))).on('close', done),
  );

  async function ask(request: Json): Promise<Observation & { plan: string[] | null }> {
    const timer = setTimeout(() => {
      note(`\nIt gave no answer in ${patienceMs / 1000} s.`);
      close();
    }, patienceMs);
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await lines.next().finally(() => clearTimeout(timer));
    if (!done) return JSON.parse(value);
    await ended;
    signal.throwIfAborted();
    throw new UnrepeatError(
      `The ALFWorld engine stopped in ${id}. Check the game's file and UNREPEAT_PYTHON, if it is set.\n${errors.trim()}`,
    );
  }

  const first = await ask({ game: content, plan });
  return {
    opening: first.text.replace(/^-= .* =-\s*/, ''),
    plan: first.plan ?? [],
    async send(command) {
      const { text, won } = await ask(command);
      // Older games name the spot by a number that no command takes.
      return { text: text.replace(/^You arrive at loc \d+\. /, ''), won };
    },
    close,
  };
}
