// All that enters Temporal's history: ids, numbers and the names of units. The rest goes through the store.
import type { Phase, Ticket } from '../desk.js';

export interface Start {
  ticket: Ticket;
  /** Units at once. */
  lanes: number;
  mostEvents: number;
  /** Where the run before this one left off. */
  from?: Phase & { phase: number; position: number };
}

export interface Activities {
  plan(ticket: Ticket, phase: number): Promise<Phase | null>;
  perform(ticket: Ticket, place: { phase: number; unit: string; position: number }): Promise<void>;
}
