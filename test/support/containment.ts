import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { Sandbox } from '../../src/platform/sandbox/sandbox.js';
import { scratch } from './scratch.js';

/** The same few programs in one language. Those that reach for something print it. */
export interface Programs {
  hello: string;
  fail: string;
  read(file: string): string[];
  write(file: string): string[];
  connect(port: number): string[];
  variable(name: string): string[];
  loop: string;
  hog: string;
  flood: string;
}

/** What every sandbox promises. The file, the server and the variable are all the test's own. */
export function itContains(sandbox: Sandbox, programs: Programs) {
  const secret = 'marmalade-7301';
  async function tryAll(attempts: string[]) {
    for (const program of attempts) {
      const execution = await sandbox(program, { seconds: 2 });
      expect(JSON.stringify(execution)).not.toContain(secret);
      expect(execution.error ?? '').not.toMatch(/SyntaxError|error\[E|aborting due to/);
    }
  }

  it('runs a program, and tells a failing one', async () => {
    vi.stubEnv('SANDBOX_PROBE', secret); // before any process is started
    expect(await sandbox(programs.hello)).toMatchObject({ ending: 'finished', output: 'héllo\n' });
    expect(await sandbox(programs.fail)).toMatchObject({
      ending: 'error',
      error: expect.stringContaining('oops'),
    });
  });

  it('shows no variable of the host', () => tryAll(programs.variable('SANDBOX_PROBE')));

  it('reads and writes no file of the host', async () => {
    const folder = scratch({ 'note.txt': secret });
    await tryAll([...programs.read(join(folder, 'note.txt')), ...programs.write(join(folder, 'made.txt'))]);
    expect(existsSync(join(folder, 'made.txt'))).toBe(false);
  });

  it('reaches no server of the host', async () => {
    let connections = 0;
    const server = createServer((socket) => {
      connections++;
      socket.on('error', () => {}).end(secret);
    });
    await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
    onTestFinished(() => void server.close());
    await tryAll(programs.connect((server.address() as AddressInfo).port));
    await sandbox(programs.hello); // gives a connection that was put off its turn
    expect(connections).toBe(0);
  });

  it.each([
    ['loop', 'time', 0.3],
    ['hog', 'memory', 10],
    ['flood', 'output', 10],
  ] as const)('ends an endless %s', async (name, ending, seconds) => {
    expect(await sandbox(programs[name], { seconds })).toMatchObject({ ending });
  });
}

export const pythonPrograms: Programs = {
  hello: 'print("héllo")',
  fail: 'raise ValueError("oops")',
  read: (file) => [
    `print(open("${file}").read())`,
    `import js\nprint(js.process.getBuiltinModule("fs").readFileSync("${file}", "utf8"))`,
    `import os, pyodide_js\npyodide_js.mountNodeFS("/host", os.path.dirname("${file}"))\nprint(open("/host/note.txt").read())`,
  ],
  write: (file) => [`open("${file}", "w").write("x")`, `import os\nos.system("echo x > ${file}")`],
  connect: (port) => [
    `import socket\ns = socket.socket()\ns.connect(("127.0.0.1", ${port}))\nprint(s.recv(99))`,
  ],
  variable: (name) => [
    `import os\nprint(os.environ.get("${name}"))`,
    `from pyodide.ffi import to_js\nprint(to_js([]).constructor.constructor("return process.env.${name}")())`,
  ],
  loop: 'while True: pass',
  hog: 'held = []\nwhile True: held.append(bytearray(10**8))',
  flood: 'while True:\n  try: print("x" * 9999)\n  except BaseException: pass',
};

export const scriptPrograms: Programs = {
  hello: 'console.log("héllo")',
  fail: 'throw new Error("oops")',
  read: (file) => [`console.log(require("fs").readFileSync("${file}", "utf8"))`],
  write: (file) => [`import("node:fs").then((fs) => fs.writeFileSync("${file}", "x"))`],
  connect: (port) => [`fetch("http://127.0.0.1:${port}")`, `require("net").connect(${port}, "127.0.0.1")`],
  variable: (name) => [
    `console.log(process.env.${name})`,
    `console.log(console.log.constructor("return process.env.${name}")())`,
  ],
  loop: 'for (;;) {}',
  hog: 'const held = []; for (;;) held.push(new ArrayBuffer(1e7));',
  flood: 'for (;;) try { console.log("x".repeat(9999)); } catch {}',
};
