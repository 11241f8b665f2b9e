import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { PyodideAPI } from 'pyodide';
import { serve } from './serve.js';

const entry = pathToFileURL(join(process.argv[2] ?? '', 'pyodide.mjs'));
const { loadPyodide }: typeof import('pyodide') = await import(entry.href);

/** The imports are those that programs use most, and cost nothing once they are in the snapshot. */
const runner = `
import ast, bisect, collections, copy, functools, heapq, itertools, math, random, re, string, sys, types, typing
random.seed(0)

def run(program: str) -> str | None:
    main = sys.modules["program"] = types.ModuleType("program")
    try:
        exec(compile(program, "<program>", "exec"), main.__dict__)
    except BaseException as error:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    finally:
        sys.__stdout__.flush()
        sys.__stderr__.flush()
`;

/** Files live outside the interpreter's memory, so they need a cap of their own. */
const fileBytes = 32 * 2 ** 20;
const noSpace = 51;

// A fixed hash seed gives sets the same order in every run, and so the same feedback.
const options = () => ({ jsglobals: Object.create(null), env: { PYTHONHASHSEED: '0', _: 'python' } });
let snapshot: Uint8Array | undefined;
let current: Awaited<ReturnType<typeof load>> | undefined;

serve({
  outOfMemory: /^MemoryError/,

  async start(given) {
    snapshot = given && new Uint8Array(given); // as it arrives, it may not be aligned
    if (given) return undefined;
    const pyodide = await loadPyodide({ ...options(), _makeSnapshot: true });
    pyodide.runPython(runner);
    snapshot = pyodide.makeMemorySnapshot();
    return snapshot;
  },

  async open(print) {
    if (!current?.rewind()) current = await load(print);
    return current.run;
  },
});

async function load(print: (bytes: Uint8Array) => void) {
  const pyodide = await loadPyodide({ ...options(), _loadSnapshot: snapshot });
  const write = (bytes: Uint8Array): number => {
    print(bytes);
    return bytes.length;
  };
  pyodide.setStdout({ write });
  pyodide.setStderr({ write });
  pyodide.setStdin({ stdin: () => null });
  pyodide.unregisterJsModule('pyodide_js');
  capFiles(pyodide);

  const execute = pyodide.globals.get('run');
  const memory = (): Uint8Array => Object(pyodide)._module.HEAPU8;
  const pristine = memory().slice();
  let spoiled = false;
  onFileUse(pyodide, () => {
    spoiled = true;
  });
  return {
    run(program: string): string | undefined {
      try {
        return execute(program);
      } catch (error) {
        spoiled = true;
        return `It crashed the interpreter: ${error instanceof Error ? error.message : 'it exited'}`;
      }
    },
    /** Most programs change nothing but the interpreter's memory, and putting that back is far quicker than loading. */
    rewind(): boolean {
      if (spoiled || memory().length !== pristine.length) return false;
      memory().set(pristine);
      return true;
    },
  };
}

function onFileUse({ FS }: PyodideAPI, used: () => void): void {
  for (const name of ['lookupPath', 'createStream', 'closeStream']) {
    const original = Object(FS)[name];
    Object(FS)[name] = (...given: unknown[]) => {
      used();
      return original(...given);
    };
  }
}

function capFiles({ FS }: PyodideAPI): void {
  const write = FS.write;
  let written = 0;
  FS.write = (
    stream: { node: { mode: number } },
    buffer: unknown,
    offset: number,
    length: number,
    ...rest: unknown[]
  ) => {
    if (FS.isFile(stream.node.mode)) written += length;
    if (written > fileBytes) throw new FS.ErrnoError(noSpace);
    return write(stream, buffer, offset, length, ...rest);
  };
}
