import type { Store } from '../core/store.js';
import { learn as learnFromStore } from '../learn/index.js';
import type { LearnOptions } from '../learn/options.js';
import type { LearnReport } from '../learn/report/fields.js';
import type { Memory } from './memory/index.js';

/** Diagnoses every run in a store, or that a memory has recorded, groups the failures into types, and keeps candidate lessons for them. */
export async function learn(from: Store | Memory, options: LearnOptions = {}): Promise<LearnReport> {
  return learnFromStore(isMemory(from) ? await from.store() : from, options);
}

const isMemory = (from: Store | Memory): from is Memory => typeof Object(from).store === 'function';
