import type { Units } from '../core/executor.js';
import { comparing } from '../lab/compare/index.js';
import { running } from '../lab/run/index.js';
import { learning } from '../learn/job.js';
import type { Operation } from '../platform/jobs/operation.js';
import { gating } from '../prove/gate/index.js';
import { proving } from '../prove/index.js';

export type AnyOperation = Operation<never, Units, unknown>;

const all = [running, comparing, proving, gating, learning] as AnyOperation[];

/** What a worker can be asked to do. */
export const operations: ReadonlyMap<string, AnyOperation> = new Map(all.map((one) => [one.name, one]));
