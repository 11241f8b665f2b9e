import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ModelRequest } from '../../../../src/core/model.js';
import { type Scope, toScope } from '../../../../src/core/scope.js';
import { compare } from '../../../../src/lab/compare/index.js';
import type { CompareSettings } from '../../../../src/lab/compare/settings.js';
import { type ScriptedReply, scriptedModel } from '../../../../src/platform/models/scripted.js';
import { scratch, scratchStore } from '../../../support/scratch.js';

/** A store, and a module whose exports are the live objects given. */
export async function lab(exports: object) {
  const folder = scratch();
  const tasks = join(folder, 'module.mjs');
  Object.assign(globalThis, { [tasks]: exports });
  writeFileSync(tasks, `export default globalThis[${JSON.stringify(tasks)}];`);
  const store = await scratchStore();
  const run = (settings: Partial<CompareSettings>, scope?: Partial<Scope>) =>
    compare(store, { tasks, methods: ['retry', 'reflexion'], trials: 2, ...settings }, toScope(scope));
  return { tasks, store, run };
}

export const questions = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    id: `q${at + 1}`,
    input: `Question ${at + 1}`,
    expected: 'right',
  }));

export const asked = ({ messages }: ModelRequest) => messages.at(-1)?.text ?? '';
export const numberOf = (request: ModelRequest) => Number(/Question (\d+)/.exec(asked(request))?.[1]);
export const isReflection = (request: ModelRequest) => asked(request).endsWith('Write your note.');
export const isAdvised = (request: ModelRequest) => asked(request).includes('<advice>');

/** An attempt costs 100 tokens, and a reflection 50. */
export function actorModel(answer: (request: ModelRequest) => ScriptedReply) {
  return scriptedModel((request) => {
    if (isReflection(request))
      return { text: 'I will give the other answer.', usage: { inputTokens: 40, outputTokens: 10 } };
    const reply = answer(request);
    return typeof reply === 'string' ? { text: reply, usage: { inputTokens: 90, outputTokens: 10 } } : reply;
  });
}
