import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import * as library from '../../src/index.js';
import { servedModel } from '../support/cli.js';
import { blocksOf } from '../support/manual.js';
import { scratch } from '../support/scratch.js';
import { examples, run } from './prerequisites.js';

/** What an example may take for granted, since its reader has it. */
const readers = `
import { createOpenAI } from '@ai-sdk/openai';
import { type Actor, direct, exactMatch, importTraces, openStore, readTraces } from 'unrepeat';
export { wrapLanguageModel } from 'ai';
export { default as OpenAI } from 'openai';
export const openai = createOpenAI();
export const model = openai.chat('gpt-5-mini');
export const store = await openStore({ location: ':memory:', blocking: true });
await importTraces(store, readTraces(${JSON.stringify(resolve('examples/house-rules/runs.jsonl'))}));
export const ticket = { id: 'ticket-1' };
export const input = 'Write a haiku.';
export const program = 'int main() {}';
export const actor: Actor = direct({ model });
export const evaluator = exactMatch('Verdict: good');
export const myAgent = async (_: string, { advice }: { advice: string; signal: AbortSignal }) => advice;
export const myVectors = async (texts: string[], _: AbortSignal) => texts.map(() => [1]);
export const askSupervisor = async (..._: unknown[]) => true;
export const handOver = (_: unknown) => {};
`;

const offered = {
  './reader.js': [...readers.matchAll(/^export (?:const|\{(?: default as)?) (\w+)/gm)].map(
    ([, name]) => name,
  ),
  unrepeat: [...Object.keys(library), 'type Detector'],
};

function completed(code: string) {
  const own = code.match(/^import .*|^const (?:\{.*?\}|\w+)/gm)?.join() ?? '';
  const has = (text: string, name: string) => new RegExp(`\\b${name.replace('type ', '')}\\b`).test(text);
  const imports = Object.entries(offered).map(
    ([from, names]) =>
      `import { ${names.filter((name) => has(code, name) && !has(own, name))} } from '${from}';`,
  );
  return `${imports.join(' ')}\n${code}`;
}

/** An empty store is too little to train on. `npm run test:train` goes further. */
const refusals = { 'await train(': /unrepeat learn/ };

test('every TypeScript example in the manual compiles strictly, and runs', { timeout: 500_000 }, async () => {
  const blocks = blocksOf('ts').map(({ place, code }) => ({ name: place.replace(/\W/g, '_'), code }));
  expect(blocks.length).toBeGreaterThan(15);
  const cwd = scratch({
    'package.json': '{ "type": "module", "scripts": { "test": "true" } }',
    'tsconfig.json': readFileSync(join(examples, 'tsconfig.json'), 'utf8').replace(/"noEmit".*\n.*\n/, ''),
    'reader.ts': readers,
    ...Object.fromEntries(blocks.map(({ name, code }) => [`${name}.ts`, completed(code)])),
  });
  symlinkSync(join(examples, 'node_modules'), join(cwd, 'node_modules'));
  mkdirSync(join(cwd, 'tickets'));
  writeFileSync(join(cwd, 'tickets/one.jsonl'), '{"ticket":1,"question":"Open?","reply":"Yes.","stars":5}');
  const tsc = [resolve('node_modules/typescript/bin/tsc'), '--typeRoots', resolve('node_modules/@types')];
  expect((await run(process.execPath, tsc, { cwd }).catch((error) => error)).stdout).toBe('');

  const { url } = await servedModel(() => 'Verdict: good');
  const env = { ...process.env, OPENAI_API_KEY: 'test', OPENAI_BASE_URL: url };
  for (const { name, code } of blocks) {
    const { stderr } = await run(process.execPath, [`${name}.js`], { cwd, env }).catch((error) => error);
    const refusal = Object.entries(refusals).find(([sign]) => code.includes(sign))?.[1];
    expect.soft(stderr, name).toMatch(refusal ?? /^$/);
  }
});
