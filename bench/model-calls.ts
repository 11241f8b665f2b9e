// Counts the model calls of `learn` on many failures, against `--exhaustive`, and after 1% more arrive.
// The model is scripted, so this shows what is asked and nothing about the answers.
// Usage: npx tsx bench/model-calls.ts [runs = 10000] [data folder = ../shared/data]

import type { ModelRequest } from '../src/core/model.js';
import type { Trace } from '../src/core/trial.js';
import { learn } from '../src/learn/index.js';
import { type Shape, shapeOf } from '../src/platform/models/local/schema.js';
import { scriptedModel } from '../src/platform/models/scripted.js';
import { storeOf, tracesIn } from './stores.js';

const [count = '10000', data = '../shared/data'] = process.argv.slice(2);
const files = ['gpt-4o-airline', 'retail-preconditions'].map(
  (name) => `${data}/tau-bench/trajectories/${name}.odd.json.gz`,
);
const recorded = (await tracesIn(...files)).filter(({ verdict }) => verdict?.passed === false);

/** Real failures, each made a task of its own. Every other one has no reference, so code cannot explain it. */
function failures(from: number, length: number): Trace[] {
  return Array.from({ length }, (_, at) => {
    const id = from + at;
    const { source, trajectory, verdict, reference } = recorded[
      Math.floor(id / 2) % recorded.length
    ] as Trace;
    const steps = trajectory.steps.map((step) =>
      step.role === 'user' ? { ...step, text: `Ticket ${id}: ${step.text}` } : step,
    );
    const task = { id: `${id}`, input: `Ticket ${id}: ${trajectory.task.input}` };
    return {
      source,
      trajectory: { ...trajectory, task, steps },
      verdict,
      reference: id % 2 ? reference : undefined,
    };
  });
}

let turn = 0;
/** Takes the choices in turn, so that many types come up. */
function filled(shape: Shape): unknown {
  if (shape.kind === 'object')
    return Object.fromEntries(shape.fields.map((field) => [field.name, filled(field.shape)]));
  if (shape.kind === 'union') return filled(shape.options[turn++ % shape.options.length] as Shape);
  if (shape.kind === 'literal') return shape.value;
  return shape.kind === 'array' ? [] : shape.kind === 'boolean' || 'A placeholder of some length.';
}
const model = scriptedModel(({ schema }: ModelRequest) =>
  schema ? JSON.stringify(filled(shapeOf(schema))) : 'Plan: none.',
);

const total = Number(count);
const { store } = await storeOf(failures(0, total));
const { estimate } = await learn(store, { model, exhaustive: true, dryRun: true });
const first = await learn(store, { model });
await store.traces.add(failures(total, Math.ceil(total / 100)));
const later = await learn(store, { model });
await store.close();

const share = (part: number, whole = 0): string => `${((100 * part) / whole).toFixed(1)}%`;
console.table({
  'exhaustive, by a dry run': { read: estimate?.read, calls: estimate?.calls },
  sampled: {
    read: first.read,
    calls: first.modelCalls,
    share: share(first.modelCalls, estimate?.calls),
    typed: first.diagnosed,
  },
  '1% more': {
    read: later.read,
    calls: later.modelCalls,
    share: share(later.modelCalls, first.modelCalls),
    typed: later.diagnosed,
  },
});
console.log('Each share is of the row above it. The aim: at most 5%.');
