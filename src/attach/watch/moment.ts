import type { Intervention } from '../../core/intervention.js';
import type { Trajectory } from '../../core/trial.js';

/** A conversation so far, just before the agent's next step. */
export type Moment = Pick<Trajectory, 'steps' | 'tools'> & { interventions: readonly Intervention[] };
