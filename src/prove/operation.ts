import type { Executor } from '../core/executor.js';
import { uniqueBy } from '../core/lists.js';
import type { Decision } from '../core/proof.js';
import { decisionsOf, PairedExperiment, type Result } from './paired.js';

/** The arms that every lesson shares. Neither can be a lesson's id. */
export const control = '(none)';
export const placebo = '(placebo)';

/** A task or a moment, with the advice of one arm. */
export interface CaseInArm {
  arm: string;
  case: string;
}

export interface Schedule {
  /** Each is a lesson or a set, with its cases in a random order, and those of them that need an action. */
  arms: { id: string; cases: string[]; actions?: string[] }[];
  hasPlacebo: boolean;
}

export interface Conclusion {
  arm: string;
  /** Those that got a result on every side. */
  cases: string[];
  decision: Decision;
  /** How many arms were tested together. */
  among: number;
}

type Attempted = Result | { error: string; stopped: boolean };

export type ProveUnits = {
  plan(input: null): Promise<Schedule>;
  attempt(place: CaseInArm): Promise<Attempted>;
  /** Writes the proof and acts on it. Gives its id, or nothing where the arm had no case. */
  conclude(conclusion: Conclusion): Promise<string | null>;
};

export interface Findings {
  conclusions: (Conclusion & { proof: string | null })[];
  errors: (CaseInArm & { error: string })[];
}

interface Arm extends Omit<Conclusion, 'among'> {
  waiting: string[];
  actions: ReadonlySet<string>;
  experiment: PairedExperiment;
}

/**
 * Rounds of a few pairs, shared out among the arms that are still open, with a look after each round.
 * The size of a round does not follow the concurrency, so that changes no decision.
 */
export async function proveOperation(executor: Executor<ProveUnits>, pairsInRound = 8): Promise<Findings> {
  const [plan] = await executor.map('plan', [null]);
  if (!plan) throw new Error('The executor gave no plan.');
  const arms = plan.arms.map(({ id, cases, actions }): Arm => {
    return {
      arm: id,
      actions: new Set(actions),
      waiting: [...cases],
      cases: [],
      decision: 'open',
      experiment: new PairedExperiment(),
    };
  });
  const family = arms.filter(({ waiting }) => waiting.length > 0);
  const results = new Results(executor, plan.hasPlacebo ? [control, placebo] : [control]);

  for (let open = family; open.length > 0 && !results.stopped; ) {
    const size = Math.ceil(pairsInRound / open.length);
    const round = open.flatMap((one) => one.waiting.splice(0, size).map((id) => ({ one, id })));
    await results.obtain(round.map(({ one, id }) => ({ arm: one.arm, case: id })));
    for (const { one, id } of round) {
      const pair = results.pairAt({ arm: one.arm, case: id });
      if (pair) one.experiment.add(pair);
      if (pair) one.cases.push(id);
    }
    const decisions = decisionsOf(family.map(({ experiment }) => experiment));
    for (const [at, one] of family.entries()) settle(one, decisions[at] as Decision);
    open = family.filter(({ decision, waiting }) => decision === 'open' && waiting.length > 0);
  }

  const conclusions = arms.map(({ arm, cases, decision }) => ({
    arm,
    cases,
    decision,
    among: family.length,
  }));
  const proofs = await executor.map('conclude', conclusions);
  return {
    conclusions: conclusions.map((one, at) => ({ ...one, proof: proofs[at] ?? null })),
    errors: results.errors,
  };
}

function settle(arm: Arm, decision: Decision): void {
  const { experiment, waiting, actions } = arm;
  const isEarly = decision === 'helps' && !experiment.hasMetActions && waiting.some((id) => actions.has(id));
  if (arm.decision === 'open' && !isEarly) arm.decision = decision;
}

const keyOf = (place: CaseInArm): string => `${place.arm} ${place.case}`;

/** Each place is attempted once, which is how the controls are shared. */
class Results {
  readonly errors: Findings['errors'] = [];
  stopped = false;
  readonly #executor: Executor<ProveUnits>;
  readonly #controls: readonly string[];
  readonly #known = new Map<string, Result | undefined>();

  constructor(executor: Executor<ProveUnits>, controls: readonly string[]) {
    this.#executor = executor;
    this.#controls = controls;
  }

  async obtain(places: readonly CaseInArm[]): Promise<void> {
    const all = places.flatMap((place) => [...this.#controls.map((arm) => ({ ...place, arm })), place]);
    const wanted = uniqueBy(all, keyOf).filter((place) => !this.#known.has(keyOf(place)));
    for (const place of wanted) this.#known.set(keyOf(place), undefined);
    const results = await this.#executor.map('attempt', wanted);
    for (const [at, result] of results.entries()) {
      const place = wanted[at] as CaseInArm;
      if ('passed' in result) this.#known.set(keyOf(place), result);
      else {
        this.errors.push({ ...place, error: result.error });
        this.stopped ||= result.stopped;
      }
    }
  }

  /** Nothing where a side met an outage. */
  pairAt(place: CaseInArm) {
    const sides = [place.arm, ...this.#controls].map((arm) => this.#known.get(keyOf({ ...place, arm })));
    const [taught, without, sham] = sides;
    return taught && without && sides.every(Boolean) ? { with: taught, without, placebo: sham } : undefined;
  }
}
