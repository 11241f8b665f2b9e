import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toScope } from '../../../../src/core/scope.js';
import { run } from '../../../../src/lab/run/index.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { scratch } from '../../../support/scratch.js';
import { asked, isReflection, questions } from '../compare/support.js';

export const refunds = (count: number) =>
  Array.from({ length: count }, (_, at) => 11 + 7 * at).map((dollars) => ({
    request: `Refund $${dollars}.`,
    made: [['refund', { amount: dollars }]],
    right: [['refund', { amount: dollars * 100 }]],
  }));

export const linesIn = (folder: string, file = 'train.jsonl') =>
  readFileSync(join(folder, file), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

export function taskFile(count: number) {
  const text = questions(count).map((row) => JSON.stringify(row));
  return join(scratch({ 'tasks.jsonl': text.join('\n') }), 'tasks.jsonl');
}

/** Samples the notes in turn for each task. Only "Say right." leads to a pass. */
export async function sampled(store, count: number, notes = ['Say left.', 'Say right.', 'Say left.']) {
  let turn = 0;
  const model = scriptedModel((request) =>
    isReflection(request) ? notes[turn++ % notes.length] : (/Say (\w+)/.exec(asked(request))?.[1] ?? 'wrong'),
  );
  const settings = { method: 'sample-reflections', trials: notes.length + 1, recall: 'none', concurrency: 1 };
  await run(store, { ...settings, tasks: taskFile(count), model }, toScope());
  return model;
}
