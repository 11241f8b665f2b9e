import { fingerprint } from '../../core/json.js';
import type { FailureType } from '../../core/taxonomy.js';
import type { Call } from './actions.js';
import type { Run } from './run.js';

/** Says what it sees in one run. It is given passed runs too, and never told which are which. */
export type Detector = (run: Run) => Iterable<Finding>;

/** What a detector saw at a step, without a model. */
export interface Finding {
  type: FindingType;
  /** The step's `index`. */
  step: number;
  reason: string;
  /** It departs from a known right answer. Any other finding counts only if it separates failed from passed runs. */
  conclusive?: boolean;
  /** The agent got past it unaided, so it is never the fault. */
  recovered?: boolean;
  /** The call at fault. Absent for an omission. */
  call?: Call;
  /** The call that should have been made. */
  right?: Call;
  /** The tool's own words. */
  error?: string;
}

export interface FindingType extends FailureType {
  /** The family, such as `wrong-argument`. It decides how the lesson is written. */
  kind: string;
  tool?: string;
  argument?: string;
  /** The wording that its errors share. It is text of a run, so only its common words may join the name. */
  error?: string;
  /** Any other text of a run that its name, definition or advice holds. What is not common in it is left out. */
  excerpts?: readonly string[];
  /** The lesson to give where code can work out nothing more specific. */
  advice?: {
    when?: string;
    rule: string;
    /** The source of a regular expression that finds the line of the agent's prompt which asks for this. */
    enforces?: string;
  };
}

/** The id derives from the kind, the tool, the argument and `variant`, so rewording a name changes no id. */
export function findingType(type: Omit<FindingType, 'id'>, variant?: string): FindingType {
  const parts = [type.tool, type.argument, variant];
  return { ...type, id: parts.some(Boolean) ? `${type.kind}-${fingerprint(parts, 6)}` : type.kind };
}
