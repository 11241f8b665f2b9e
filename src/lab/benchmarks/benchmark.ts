import type { Json, JsonObject } from '../../core/json.js';
import type { Models } from '../../core/model.js';
import type { Actor, Evaluator } from '../../core/roles.js';
import type { Environment } from '../../core/scene.js';
import type { Scope } from '../../core/scope.js';
import type { Reference, Task, Trajectory } from '../../core/trial.js';

/** A task, and around it everything that the actor must not see. */
export interface Problem {
  task: Task & { id: string };
  /**
   * Replaces the task's input, where that costs a call or a process to learn, as a simulated user's first
   * message does. It is asked once for a task, before any lesson is recalled.
   */
  opening?(scope: Scope): Promise<string>;
  environment?: Environment;
  /** The check reads the output and not the scene, so `score` can use it. */
  byOutput?: boolean;
  /** Steers the retries. */
  check: Evaluator;
  /** Runs on the final attempt, and reaches no prompt. Without one, the check is the grade. */
  grade?: Evaluator;
  reference?: Reference;
  /** Labels for measuring our own diagnoses. */
  hidden?(trajectory: Trajectory): Json;
}

export interface Setup {
  models: Models;
  /** A folder that holds the benchmark's files. */
  data?: string;
  scope: Scope;
}

export interface Benchmark {
  name: string;
  /** `run` takes the first unless told otherwise. */
  splits: readonly string[];
  /** Its licence allows no model to be trained on it. */
  forbidsTraining?: boolean;
  /** Always in the same order, so that a limit takes the same tasks. */
  problems(split: string, setup: Setup): Promise<Problem[]>;
  actor(models: Models): Actor;
  usual?: Usual;
  /**
   * For `score`: the answers in one record of a data set's own files of runs. Where it is absent or gives
   * nothing, the record is read as a task's id and an output, and graded by that task's problem.
   */
  recorded?(record: JsonObject, context: RecordContext): Answer[] | undefined | Promise<Answer[] | undefined>;
  /** For `score` with no file named: the one of the data set's that holds recorded answers. */
  ownAnswers?(setup: Setup): Promise<string>;
}

/** The size of an attempt by a strong model, from which a job's cost is estimated. */
export interface Usual {
  /** Tokens that the actor writes at a time. */
  reply: number;
  /** Tool calls, and the tokens of each one's result. */
  calls?: number;
  result?: number;
  /** More than one where a simulated user answers them. */
  replies?: number;
  /** The check has the evaluator's model write tests, once for a task. */
  writesTests?: boolean;
}

export interface RecordContext extends Setup {
  /** The file and line, for errors. */
  place: string;
  /** Which record of its file it is, from 1. */
  number: number;
  /** Where the user named one. */
  split?: string;
}

/** What an agent once gave for a task. */
export interface Answer {
  /** The task's id, or its whole input. */
  task: string;
  output: string;
  /** Who gave it, where a record holds several. */
  by?: string;
  /** It is the data set's own key, and is graded only when `by` asks for it. */
  isKey?: boolean;
  /** Where the record holds all that grading needs, so that the benchmark's files are not read. */
  grade?: Evaluator;
}
