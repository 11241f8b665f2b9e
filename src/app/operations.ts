import type { Units } from '../core/executor.js';
import { comparing } from './compare/index.js';
import { detecting } from './learn-by-detectors.js';
import type { Operation } from './operation.js';
import { gating } from './prove/gate.js';
import { proving } from './prove/index.js';
import { running } from './run/index.js';
import { studyBy } from './study/in-job.js';
import { studying } from './study/operation.js';

export type AnyOperation = Operation<never, Units, unknown>;

const all = [running, comparing, proving, gating, detecting, studyBy(studying)] as AnyOperation[];

/** What a worker can be asked to do. */
export const operations: ReadonlyMap<string, AnyOperation> = new Map(all.map((one) => [one.name, one]));
