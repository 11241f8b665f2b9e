import { withoutAdvice } from '../../core/advice.js';
import { callText } from '../../core/message.js';
import type { Store } from '../../core/store.js';
import type { FailureType, Fault } from '../../core/taxonomy.js';
import type { Trajectory } from '../../core/trial.js';
import { nameKey } from './likeness.js';

/**
 * The types at one moment. Stored diagnoses and lessons keep the ids that their authors gave, and are read
 * through this. So a merge or a split rewrites nothing, and holds for whatever arrives later.
 */
export class Taxonomy {
  /** Those that were not merged away. */
  readonly current: readonly FailureType[];
  readonly #byId: ReadonlyMap<string, FailureType>;
  readonly #parts = new Map<string, FailureType[]>();

  constructor(types: readonly FailureType[]) {
    this.current = types.filter(({ mergedInto }) => !mergedInto);
    this.#byId = new Map(types.map((type) => [type.id, type]));
    for (const type of types.toSorted((a, b) => (a.split?.order ?? 0) - (b.split?.order ?? 0))) {
      if (type.split) this.#parts.set(type.split.from, [...(this.#parts.get(type.split.from) ?? []), type]);
    }
  }

  /** The current type that an id stands for, after any merges. */
  type(id: string | undefined): FailureType | undefined {
    return this.#merges(id).at(-1);
  }

  /** Whether placing this fault takes its trajectory, because a split lies on its way. */
  isSplit({ type }: Fault): boolean {
    return this.#parts.size > 0 && this.#merges(type).some(({ id }) => this.#parts.has(id));
  }

  /** The faults under their current types. With no trajectory, a split can read only the reasons. */
  resolve<F extends Fault>(faults: readonly F[], trajectory?: Trajectory): F[] {
    return faults.map((fault) => {
      const type = this.isSplit(fault) ? this.#place(fault, trajectory) : this.type(fault.type)?.id;
      return type === undefined || type === fault.type ? fault : { ...fault, type };
    });
  }

  #merges(id: string | undefined): FailureType[] {
    const way: FailureType[] = [];
    for (
      let type = this.#byId.get(id ?? '');
      type && !way.includes(type);
      type = this.#byId.get(type.mergedInto ?? '')
    )
      way.push(type);
    return way;
  }

  #place(fault: Fault, trajectory?: Trajectory): string | undefined {
    const text = nameKey(splitText(fault, trajectory));
    // A part may have been merged back into its whole, so each is taken at most once.
    const taken = new Set<FailureType>();
    const takes = (part: FailureType): boolean =>
      !taken.has(part) && Boolean(part.split?.phrases.some((phrase) => text.includes(nameKey(phrase))));
    for (let id = fault.type; ; ) {
      const way = this.#merges(id);
      const part = way.flatMap((type) => this.#parts.get(type.id) ?? []).find(takes);
      if (!part) return way.at(-1)?.id;
      taken.add(part);
      id = part.id;
    }
  }
}

/** The reason, the faulty step and the user's words. The system prompt is left out: every run has it. */
function splitText({ reason, step }: Fault, trajectory?: Trajectory): string {
  const steps = trajectory?.steps.filter(({ index, role }) => index === step || role === 'user') ?? [];
  const said = steps.flatMap(({ text, calls = [] }) => [text, ...calls.map(callText)]);
  return [reason, trajectory?.task.input ?? '', ...said].map(withoutAdvice).join('\n');
}

export async function readTaxonomy({ taxonomy }: Pick<Store, 'taxonomy'>): Promise<Taxonomy> {
  return new Taxonomy(await taxonomy.types());
}

export async function currentTypes(store: Pick<Store, 'taxonomy'>): Promise<readonly FailureType[]> {
  return (await readTaxonomy(store)).current;
}
