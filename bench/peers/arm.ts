import type { Usage } from '../../src/core/message.js';
import { sum } from '../../src/platform/models/fit.js';

/** What every arm is given. */
export interface Terms {
  benchmark: string;
  /** A local model's name. It plays every role. */
  model: string;
  /** Holds its work, so that a run which was stopped need not begin again. */
  folder: string;
  /** For learning. An arm stops once they are used, and may finish the step that it is in. */
  tokens: number;
  trainingTasks: number;
  testTasks: number;
}

export interface Outcome {
  learningTokens: number;
  /** What was learned, and how the learning went. */
  notes: object;
  results: { task: string; passed: boolean; tokens: number }[];
}

/** Learns, and then makes one attempt at each test task. */
export type Arm = (terms: Terms) => Promise<Outcome>;

type ByRole = Record<string, Usage>;
type Result = { task: string; passed: boolean | null; usage: ByRole };

export const tokensIn = (usage: ByRole): number =>
  sum(Object.values(usage).map(({ inputTokens, outputTokens }) => inputTokens + outputTokens));

export const resultsOf = (results: readonly Result[]): Outcome['results'] =>
  results.map(({ task, passed, usage }) => ({ task, passed: passed === true, tokens: tokensIn(usage) }));

/** In one order for every arm. */
export const passesIn = ({ results }: Outcome): boolean[] =>
  results.toSorted((a, b) => a.task.localeCompare(b.task)).map(({ passed }) => passed);
