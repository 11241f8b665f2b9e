import { fingerprint } from '../../core/json.js';
import { unique } from '../../core/lists.js';
import type { StoredTrace } from '../../core/store.js';
import { inputKey } from '../measures/split.js';
import type { Example } from './recipe.js';

export interface TaskExamples {
  /** The `inputKey` of each trial. A simulated user opens each in other words. */
  inputs: string[];
  /** Those that are the whole task, and so make two tasks the same. */
  wholes: string[];
  examples: Omit<Example, 'task'>[];
}

export interface Draw {
  /** The share of the tasks that is only scored. */
  heldOut: number;
  seed: number;
  /** Inputs that the starting model has learned, which cannot be held out. */
  trainedOn?: readonly string[];
}

export interface Sides {
  train: Example[];
  heldOut: Example[];
  inputs: Record<'train' | 'heldOut', string[]>;
}

export function keysOf(trials: readonly StoredTrace[]): Omit<TaskExamples, 'examples'> {
  const isWhole = ({ trajectory }: StoredTrace): boolean =>
    trajectory.steps.filter(({ role, injected }) => role === 'user' && !injected).length <= 1;
  const keys = (some: readonly StoredTrace[]): string[] =>
    unique(some.map(({ trajectory }) => inputKey(trajectory.task))).sort();
  return { inputs: keys(trials), wholes: keys(trials.filter(isWhole)) };
}

/** By task, in an order that the store's own plays no part in. */
export function sidesOf(tasks: readonly TaskExamples[], { heldOut, seed, trainedOn = [] }: Draw): Sides {
  const learned = new Set(trainedOn);
  const drawn = joined(tasks)
    .map(({ inputs, examples }) => {
      const sorted = ordered(examples, fingerprint);
      const task = fingerprint([seed, inputs, sorted[0]]);
      return { task, inputs, examples: sorted.map((example) => ({ ...example, task })) };
    })
    .sort((a, b) => (a.task < b.task ? -1 : 1));
  const unlearned = drawn.filter(({ inputs }) => !inputs.some((input) => learned.has(input)));
  const held = new Set(unlearned.slice(0, Math.ceil(drawn.length * heldOut)));
  const train = drawn.filter((task) => !held.has(task));
  const rest = [...held];
  return {
    train: train.flatMap(({ examples }) => examples),
    heldOut: rest.flatMap(({ examples }) => examples),
    inputs: { train: train.flatMap(({ inputs }) => inputs), heldOut: rest.flatMap(({ inputs }) => inputs) },
  };
}

const ordered = <T>(items: readonly T[], keyOf: (item: T) => string): T[] =>
  items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ item }) => item);

/** Tasks that share a whole input become one. */
function joined(tasks: readonly TaskExamples[]): TaskExamples[] {
  const all = new Set<TaskExamples>();
  const byInput = new Map<string, TaskExamples>();
  for (const task of tasks) {
    const parts = unique([...task.wholes.flatMap((input) => byInput.get(input) ?? []), task]);
    const whole = {
      inputs: unique(parts.flatMap(({ inputs }) => inputs)).sort(),
      wholes: unique(parts.flatMap(({ wholes }) => wholes)),
      examples: parts.flatMap(({ examples }) => examples),
    };
    for (const part of parts) all.delete(part);
    for (const input of whole.wholes) byInput.set(input, whole);
    all.add(whole);
  }
  return [...all];
}
