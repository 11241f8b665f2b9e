import { type Action, accepted, type Call } from './actions.js';
import { named } from './lookups.js';
import { type Pair, pairUp } from './pairing.js';
import { soundsLikeWrite, type ToolGuide } from './tool-guide.js';

export { type Pair, wrongArguments } from './pairing.js';

/** How a run's writes stand to those of a right answer. */
export interface Comparison {
  /** Accepted writes of a tool that was needed, whether or not their arguments are right. */
  paired: readonly Pair[];
  /** Needed writes that were tried and only ever rejected, each with the closest try. */
  blocked: readonly Pair[];
  extra: readonly Action[];
  /** Needed writes that were never tried. */
  missing: readonly Call[];
}

export function isWrite({ name }: Call, guide: ToolGuide): boolean {
  return named(guide, name)[0]?.writes ?? soundsLikeWrite(name);
}

export function compareWrites(
  actions: readonly Action[],
  answer: readonly Call[],
  guide: ToolGuide,
): Comparison {
  const writes = actions.filter((action) => isWrite(action, guide));
  const open = answer.filter((call) => isWrite(call, guide)).map((call) => ({ ...call }));
  const paired = pairUp(writes.filter(accepted), open, guide);
  const inPair = new Set(paired.flatMap(({ action, right }) => [action, right]));
  const unmet = open.filter((call) => !inPair.has(call));
  const rejected = writes.filter((action) => !accepted(action));
  const blocked = pairUp(rejected, unmet, guide);
  const tried = new Set(blocked.map(({ right }) => right));
  return {
    paired,
    blocked,
    extra: writes.filter((action) => accepted(action) && !inPair.has(action)),
    missing: unmet.filter((call) => !tried.has(call)),
  };
}

export function distance({ paired, blocked, extra, missing }: Comparison): number {
  return (
    paired.filter(({ wrong }) => wrong.length > 0).length + blocked.length + extra.length + missing.length
  );
}
