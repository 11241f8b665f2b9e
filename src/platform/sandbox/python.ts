import { interpreter } from './interpreter.js';
import { fetchPyodide } from './pyodide.js';
import type { Sandbox } from './sandbox.js';

/** CPython and its standard library, compiled to WebAssembly. The first program waits some seconds for it. */
export const python: Sandbox = interpreter({
  script: 'python.js',
  packages: { pyodide: ['ws'] },
  install: fetchPyodide,
});
