import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

const typist = `
import os, pty, sys
answers = sys.argv[1].split(',')
child, terminal = pty.fork()
if child == 0: os.execvp(sys.argv[2], sys.argv[2:])
seen = b''
while True:
    try: chunk = os.read(terminal, 4096)
    except OSError: break
    if not chunk: break
    seen += chunk
    if b'(Enter: ' in seen.split(b'\\n')[-1] and seen.endswith(b') '): os.write(terminal, (answers.pop(0) if answers else 'q').encode() + b'\\n')
sys.stdout.buffer.write(seen)`;

/** Runs the command at a pseudo-terminal, and types each of the comma-separated answers once it is asked for. Gives the screen. */
export const atTerminal = (
  args: string[],
  answers: string,
  options: { cwd: string; env: NodeJS.ProcessEnv },
) =>
  execFileSync('python3', ['-c', typist, answers, process.execPath, resolve('dist/cli/main.js'), ...args], {
    ...options,
    encoding: 'utf8',
  });
