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
