import type { Store, TraceFilter, TraceHead } from '../../core/store.js';
import { type Diagnosis, type Fault, isSupported, prevailingFaults } from '../../core/taxonomy.js';
import type { Trajectory } from '../../core/trial.js';
import { type Outcome, outcomeOf } from '../examine/examine.js';
import { readTaxonomy, type Taxonomy } from './taxonomy.js';

export interface CreditedFault extends Fault, Pick<Diagnosis, 'author' | 'model' | 'carriedFrom'> {
  /** Code's finding in a run that has a model's cause. It is evidence for that, and counts as no type of its own. */
  isEvidence?: boolean;
}

/** What now counts for one run: its verdict, and every author's faults under the current types. */
export interface Account {
  head: TraceHead;
  outcome: Outcome;
  /** The decisive one first. A run that passed has none, whatever was said of it before. */
  faults: readonly CreditedFault[];
  /** Whether a model has read this very run, or a person has labelled it. */
  isRead: boolean;
}

type Source = Pick<Store, 'traces' | 'taxonomy'>;

const pageSize = 500;

/** Page by page, with the trials of a task next to each other. Steps are read only where a split needs them. */
export async function* accounts(
  store: Source,
  taxonomy: Taxonomy,
  filter?: TraceFilter,
): AsyncIterable<Account> {
  let page: TraceHead[] = [];
  for await (const head of store.traces.heads(filter)) {
    if (page.push(head) < pageSize) continue;
    yield* await accountsOf(store, taxonomy, page);
    page = [];
  }
  yield* await accountsOf(store, taxonomy, page);
}

async function accountsOf(
  store: Source,
  taxonomy: Taxonomy,
  heads: readonly TraceHead[],
): Promise<Account[]> {
  const said = new Map(
    heads.filter(({ verdict }) => !verdict?.passed).map(({ id }) => [id, [] as Diagnosis[]]),
  );
  for (const diagnosis of await store.taxonomy.diagnoses([...said.keys()]))
    said.get(diagnosis.trajectory)?.push(diagnosis);
  const stored = new Map([...said].map(([id, diagnoses]) => [id, credited(diagnoses)]));
  const resolved = (id: string, trajectory?: Trajectory): CreditedFault[] =>
    taxonomy.resolve(stored.get(id) ?? [], trajectory);

  const placed = new Map<string, CreditedFault[]>();
  const ids = [...stored.keys()].filter((id) => stored.get(id)?.some((fault) => taxonomy.isSplit(fault)));
  for await (const { id, trajectory } of store.traces.read({ ids })) placed.set(id, resolved(id, trajectory));
  return heads.map((head) => ({
    head,
    outcome: outcomeOf(head),
    faults: placed.get(head.id) ?? resolved(head.id),
    isRead: said.get(head.id)?.some(isReading) ?? false,
  }));
}

const isReading = ({ author, basis, carriedFrom }: Diagnosis): boolean =>
  author === 'person' || (basis !== undefined && carriedFrom === undefined);

function credited(diagnoses: readonly Diagnosis[]): CreditedFault[] {
  const faults = prevailingFaults(diagnoses);
  const hasCause = faults.some((fault) => isSupported(fault) && fault.type !== undefined);
  return faults.map((fault) => {
    const { author, model, carriedFrom } = diagnoses.find(({ faults }) =>
      faults.includes(fault),
    ) as Diagnosis;
    // They were parsed for this page alone, so they need no copy.
    return Object.assign(
      fault,
      { author, model, carriedFrom },
      hasCause && author === 'code' && { isEvidence: true },
    );
  });
}

/** The sightings of a type that may serve as evidence: all but those of runs to which a person gave another type. */
export async function upheld<T extends { trajectory: string }>(
  store: Pick<Store, 'taxonomy'>,
  type: string,
  sightings: readonly T[],
): Promise<T[]> {
  const stored = await store.taxonomy.diagnoses(sightings.map(({ trajectory }) => trajectory));
  const labels = stored.filter(({ author }) => author === 'person');
  if (labels.length === 0) return [...sightings];
  const taxonomy = await readTaxonomy(store);
  const own = taxonomy.type(type)?.id ?? type;
  const agrees = (fault: Fault): boolean => {
    const named = taxonomy.type(fault.type);
    return named?.id === own || taxonomy.type(named?.split?.from)?.id === own;
  };
  const overruled = labels.filter(({ faults }) => !faults.some(agrees)).map(({ trajectory }) => trajectory);
  return sightings.filter(({ trajectory }) => !overruled.includes(trajectory));
}
