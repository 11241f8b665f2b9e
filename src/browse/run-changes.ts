import { UsageError } from '../core/errors.js';
import { fingerprint } from '../core/json.js';
import type { Store } from '../core/store.js';
import type { FailureType, Fault } from '../core/taxonomy.js';
import type { Verdict } from '../core/trial.js';
import type { CreditedFault } from '../learn/taxonomy/accounts.js';
import { add } from '../learn/taxonomy/edits.js';
import { findType } from '../learn/taxonomy/find.js';
import { nameKey } from '../learn/taxonomy/likeness.js';
import { personsFault } from './label.js';
import { expectStep, type ShownRun, showRun } from './show-run.js';

/** What people have said of a run. */
interface Said {
  /** How many of their verdicts stand. */
  verdicts: number;
  faults?: readonly Fault[];
}

/** What it takes to undo a change to a run. */
export interface RunChange {
  before: Said;
  /** A fingerprint of what the change left. */
  after: string;
}

export type FaultName = Pick<Fault, 'step' | 'type' | 'reason'>;

export interface NewFault {
  step: number;
  /** Without it, the type stays open. */
  type?: string;
  /** A type to make, in place of `type`. An undo leaves it, since no type is ever deleted. */
  newType?: Pick<FailureType, 'name' | 'definition'>;
  note?: string;
  /** Those of the run's faults that the person rejects. */
  drops: readonly FaultName[];
}

const saidOf = ({ verdicts, diagnoses }: ShownRun) => ({
  verdicts: verdicts.filter(({ judge }) => judge === 'person'),
  faults: diagnoses.find(({ author }) => author === 'person')?.faults,
});

async function changeSince(store: Store, run: ShownRun): Promise<RunChange> {
  const { verdicts, faults } = saidOf(run);
  return {
    before: { verdicts: verdicts.length, faults },
    after: fingerprint(saidOf(await showRun(store, run.id))),
  };
}

/** To give the same verdict again, with no reason, keeps the reason that a person gave for it. */
function personsVerdict({ verdict }: ShownRun, passed: boolean, reason?: string): Verdict {
  const kept = verdict?.judge === 'person' && verdict.passed === passed ? verdict.feedback : undefined;
  return { passed, judge: 'person', feedback: reason ?? kept };
}

export async function giveVerdict(
  store: Store,
  id: string,
  passed: boolean,
  reason?: string,
): Promise<RunChange> {
  const run = await showRun(store, id);
  await store.traces.judge(run.id, 'grade', personsVerdict(run, passed, reason));
  return changeSince(store, run);
}

/**
 * Fails the run, and adds a person's fault to those that it has. That takes the place of one that it rewords or
 * rejects at its step. Otherwise it follows people's earlier ones, and so comes before code's and a model's.
 */
export async function addFault(store: Store, id: string, given: NewFault): Promise<RunChange> {
  const { step, note, drops } = given;
  const run = await showRun(store, id);
  expectStep(run, step);
  const type = await typeOf(store, given);
  const isReworded = (fault: Fault): boolean => fault.step === step && fault.type === type;
  const goes = (fault: Fault): boolean => isReworded(fault) || drops.some((one) => isSame(one, fault));
  const fault = personsFault(run, step, type, note || run.faults.find(isReworded)?.reason);

  const replaced = run.faults.findIndex((one) => one.step === step && goes(one));
  const place = replaced >= 0 ? replaced : run.faults.findLastIndex(isPersons) + 1;
  const keep = (some: ShownRun['faults']): Fault[] => some.filter((one) => !goes(one)).map(asKept);
  const faults = [...keep(run.faults.slice(0, place)), fault, ...keep(run.faults.slice(place))];
  await store.traces.judge(run.id, 'grade', personsVerdict(run, false, note));
  await store.taxonomy.saveDiagnoses([{ trajectory: run.id, author: 'person', faults }]);
  return changeSince(store, run);
}

async function typeOf({ taxonomy }: Store, { type, newType }: NewFault): Promise<string | undefined> {
  if (!newType) return type && findType(await taxonomy.types(), type).id;
  const named = (types: readonly FailureType[]): FailureType | undefined =>
    types.find(({ name, mergedInto }) => !mergedInto && nameKey(name) === nameKey(newType.name));
  const types = await taxonomy.revise((before) => {
    const taken = named(before);
    if (taken)
      throw new UsageError(`A type is already named “${taken.name}”. Choose that one, or another name.`);
    return add(newType)(before);
  });
  return named(types)?.id;
}

const isSame = (a: FaultName, b: FaultName): boolean =>
  a.step === b.step && a.type === b.type && a.reason === b.reason;

const isPersons = ({ author, foundBy }: CreditedFault): boolean => author === 'person' && !foundBy;

/** A person's diagnosis overrules the others whole, so it has to hold what it keeps of them. */
function asKept(shown: ShownRun['faults'][number]): Fault {
  const { author, model: _model, carriedFrom: _from, typeName: _name, ...fault } = shown;
  return author === 'person' ? fault : { ...fault, foundBy: author };
}

export async function undoRunChange(store: Store, id: string, { before, after }: RunChange): Promise<void> {
  const run = await showRun(store, id);
  const now = saidOf(run);
  if (fingerprint(now) !== after)
    throw new UsageError(
      "This run's verdict or label has changed in the meantime. Open the run, and change it there.",
    );
  if (now.verdicts.length > before.verdicts) await store.traces.withdraw(run.id);
  const { faults } = before;
  if (faults) await store.taxonomy.saveDiagnoses([{ trajectory: run.id, author: 'person', faults }]);
  else await store.taxonomy.dropLabels(run.id);
}
