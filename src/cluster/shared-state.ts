import type { Handover } from '../core/job.js';
import { fingerprint } from '../core/json.js';
import type { JobSpec } from './job-spec.js';

/** All that Temporal is told of a job. One job may have several executions, one after another. */
export interface ExecutionRef {
  job: string;
  execution: string;
  /** A worker that is silent for this long is taken for dead. */
  timeoutMs: number;
}

/** One `map` of an operation. */
export interface Phase {
  unit: string;
  size: number;
}

export interface Failure {
  isUsage: boolean;
  message: string;
}

export type SharedState = ReturnType<typeof sharedStateOf>;

/** The names and types of what a command and its workers hand each other. In each place the first value stays. */
export function sharedStateOf(handover: Handover) {
  const list = <T>(topic: string) => ({
    put: (values: readonly T[], first?: number) => handover.put(topic, values, first),
    get: (position: number) => handover.get<T>(topic, position),
    all: () => handover.all<T>(topic),
    count: () => handover.count(topic),
  });
  const single = <T>(topic: string) => ({
    put: (value: T) => handover.put(topic, [value]),
    get: () => handover.get<T>(topic),
  });
  return {
    spec: single<{ ticket: ExecutionRef; brief: JobSpec }>('brief'),
    phases: list<Phase>('phases'),
    inputs: (phase: number) => list<unknown>(`inputs ${phase}`),
    results: (phase: number) => list<unknown>(`results ${phase}`),
    outcome: single<{ result: unknown }>('outcome'),
    /** Why no worker starts more work. */
    stopped: single<string>('stopped'),
    failure: single<Failure>('failure'),
    warnings: {
      add: (message: string) =>
        handover.put('warnings', [message], Number.parseInt(fingerprint(message, 7), 16)),
      all: () => handover.all<string>('warnings'),
    },
    clear: handover.clear,
  };
}
