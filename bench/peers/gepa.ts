import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Peer } from './ground.js';

const version = '0.1.4';
/** GEPA scores each accepted candidate on all of these. One round of house-rules holds every rule. */
const validationSize = 20;

function python(): string {
  const folder = join(tmpdir(), `unrepeat-gepa-${version}`);
  if (!existsSync(folder)) execFileSync('python3', ['-m', 'venv', folder]);
  execFileSync(join(folder, 'bin/pip'), ['install', '--quiet', `gepa==${version}`]);
  return join(folder, 'bin/python');
}

/** GEPA with its defaults. It runs in Python, and asks for attempts and reflections with a line of JSON each time. */
export const gepa: Peer = async (ground) => {
  const script = fileURLToPath(new URL('optimize.py', import.meta.url));
  const child = spawn(python(), [script], { stdio: ['pipe', 'pipe', 'inherit'] });
  const tell = (value: object): unknown => child.stdin.write(`${JSON.stringify(value)}\n`);
  tell({ ...ground, validation: ground.validation.slice(0, validationSize) });
  for await (const line of createInterface(child.stdout)) {
    const { tasks = [], instructions, prompt, notes } = JSON.parse(line);
    if (notes) return { instructions, notes };
    if (prompt) tell({ text: await ground.reflect(prompt) });
    else tell({ rollouts: await ground.attempt(tasks, instructions), left: ground.left() });
  }
  throw new Error('GEPA ended with no result.');
};
