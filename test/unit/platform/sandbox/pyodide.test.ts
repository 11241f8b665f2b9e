import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findPyodide, pyodideVersion } from '../../../../src/platform/sandbox/pyodide.js';
import pinned from '../../../../src/platform/sandbox/pyodide-lock.json' with { type: 'json' };

test('users get the Pyodide that the tests run, and only on first use', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const needs = Object.keys(packages['node_modules/pyodide'].dependencies);
  const paths = ['pyodide', ...needs].map((name) => `node_modules/${name}`);
  expect(Object.keys(pinned).sort()).toEqual(paths.sort());
  expect(packages).toMatchObject(pinned);
  expect(packages['node_modules/pyodide'].dev).toBe(true);
  expect(readFileSync('docs/benchmarks.md', 'utf8')).toContain(`pyodide@${pyodideVersion}`);
});

test('a checkout uses its own copy', () => {
  expect(findPyodide()).toBe(`${process.cwd()}/package.json`);
});
