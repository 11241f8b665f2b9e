import type { Option } from 'commander';
import type { Scope } from '../core/scope.js';
import type { Store } from '../core/store.js';

export interface Invocation<Options> {
  /** One value for each argument in `usage`: a list for `NAME...`, and undefined for one left out. */
  args: (string | string[] | undefined)[];
  options: Options;
  scope: Scope;
  /** Opened on first use, and closed when the command ends. */
  store(): Promise<Store>;
}

/** Every command takes these. */
export interface StoreFlags {
  store?: string;
  agent?: string;
}

/** The one thing to do after a command. `execute` prints it last. */
export interface NextStep {
  /** A sentence that leads up to the command. */
  purpose: string;
  /** The words after `unrepeat`. None may be a placeholder, since the line is there to be pasted. */
  command: readonly string[];
}

export interface Result {
  json: unknown;
  /** For people. Control characters are made harmless when it is printed. */
  text: string;
  /** It is not called for `--json`. */
  next?(): NextStep | undefined | Promise<NextStep | undefined>;
  /** It has something to show though the agent has no runs, so their absence is not worth a remark. */
  needsNoRuns?: boolean;
  /** 1 when the job could not be done, 3 when a gate failed. */
  status?: 1 | 3;
}

export interface Definition<Options = never> {
  /** Such as `run <tasks>`. */
  usage: string;
  summary: string;
  /** More for `--help` to say, above the examples. */
  details?: string;
  examples: readonly string[];
  /** The few flags, without their dashes, that `--help` shows before the rest. */
  usual?: readonly string[];
  /** It prints for itself, and a signal is its proper end. */
  runsUntilStopped?: boolean;
  /** It gets its flags alone, and nothing from the environment or a config file. */
  ignoresSettings?: boolean;
  /** Beside `--store`, `--agent`, `--config` and `--json`, which every command takes. */
  options?(): Option[];
  action(invocation: Invocation<Options>): Promise<Result>;
}

export interface Group {
  usage: string;
  summary: string;
  /** The first runs when none is named. */
  commands: readonly Definition[];
}
