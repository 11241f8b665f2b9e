// All that enters Temporal's history: ids, numbers and the names of units. The rest goes through the store.
import type { ExecutionRef, Phase } from '../shared-state.js';

export interface Start {
  ticket: ExecutionRef;
  /** Units at once. */
  lanes: number;
  mostEvents: number;
  /** Where the run before this one left off. */
  from?: Phase & { phase: number; position: number };
}

export interface Activities {
  plan(ref: ExecutionRef, phase: number): Promise<Phase | null>;
  perform(ref: ExecutionRef, place: { phase: number; unit: string; position: number }): Promise<void>;
}
