import { messageOf } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import type { Job } from '../core/job.js';
import { fingerprint } from '../core/json.js';
import type { Scope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import type { Entry, Experiment } from './compare/entry.js';
import type { CompareUnits, Learned } from './compare/operation.js';
import { shareable } from './compare/report.js';
import type { identityOf } from './compare/settings.js';
import { type Card, cardLines } from './train/card.js';

export interface ComparisonPlan {
  kind: 'compare';
  settings: ReturnType<typeof identityOf>;
  methods: { name: string; learning: boolean }[];
  ownAgent: boolean;
  tasks: string[];
  /** The number of records that it has when it is done. */
  records: number;
}

export interface TrainingPlan {
  kind: 'train';
  name: string;
  base: string;
}

export type Plan = (ComparisonPlan | TrainingPlan) & {
  /** Why its last process left work undone. Absent where that process was killed, or is still at work. */
  stopped?: string;
};

/** Every method's result on a test task in one repeat, a learning phase's, or the name of a training task. */
export type ComparisonRecord = { entries?: Entry[]; learned?: Learned; practised?: string };

export type TrainingRecord = {
  loss?: { step: number; steps: number; loss: number };
  end?: { scores: Card['scores']; lines: string[] };
};

/** Does a job's work, and puts the reason for an early end where the UI reads it. */
export async function recordingStop<Report>(
  { store, job, scope }: { store: Store; job: Job; scope: Scope },
  work: () => Promise<Report>,
  reasonIn: (report: Report) => string | undefined = () => undefined,
): Promise<Report> {
  async function record(reason?: string): Promise<void> {
    const [head] = await store.experiments.list({ job: job.id });
    const plan = head?.plan as Plan | undefined;
    if (!plan || plan.stopped === reason || job.lost.aborted) return;
    await store.experiments.put(job.id, 'plan', shareable({ ...plan, stopped: reason }));
  }
  await record();
  const report = await work().catch(async (error: unknown) => {
    // The store may be what failed, and the first error says more.
    await record(scope.signal.aborted ? 'Interrupted.' : messageOf(error)).catch(() => {});
    throw error;
  });
  await record(reasonIn(report));
  return report;
}

/** The same units, which also put what they find where the UI reads it. */
export function recordedComparison(
  units: CompareUnits,
  { store, job, methods, workload }: Experiment,
  settings: ComparisonPlan['settings'],
): CompareUnits {
  const put = (key: string, value: Plan | ComparisonRecord): Promise<void> =>
    store.experiments.put(job.id, key, shareable(value));
  return {
    async list(input) {
      const plan = await units.list(input);
      await put('plan', {
        kind: 'compare',
        settings,
        methods: methods.map(({ name, learning }) => ({ name, learning: Boolean(learning) })),
        ownAgent: Boolean(workload.ownAgent),
        tasks: plan.test,
        records: plan.train.length + plan.learners.length + plan.test.length * plan.repeats,
      });
      return plan;
    },

    async attempt(place) {
      const entries = await units.attempt(place);
      if (entries.every(({ error }) => error === undefined))
        await put(fingerprint(place), place.side === 'test' ? { entries } : { practised: place.task });
      return entries;
    },

    async study(method) {
      const learned = await units.study(method);
      if (learned) await put(`learned ${method}`, { learned });
      return learned;
    },
  };
}

/** Does the training, and puts each step's loss and then the scores where the UI reads them. */
export async function recordedTraining<Trained extends Omit<Card, 'format' | 'name' | 'version'>>(
  { store, job, scope, ...plan }: { store: Store; job: Job; scope: Scope } & Omit<TrainingPlan, 'kind'>,
  work: (scope: Scope) => Promise<Trained>,
): Promise<Trained> {
  const put = (key: string, value: Plan | TrainingRecord): Promise<void> =>
    store.experiments.put(job.id, key, value);
  const warn = (error: unknown): void =>
    scope.emit({
      type: 'warning',
      message: `Could not record that the result was lost: ${messageOf(error)}`,
    });
  await put('plan', { kind: 'train', ...plan });
  let written = Promise.resolve();
  const emit: Emit = (event) => {
    if (event.type === 'loss_measured') {
      const { type: _, ...loss } = event;
      written = written.then(() => put(`loss ${loss.step}`, { loss })).catch(warn);
    }
    scope.emit(event);
  };
  const card = await recordingStop({ store, job, scope }, () =>
    work({ ...scope, emit }).finally(() => written),
  );
  await put('end', { end: { scores: card.scores, lines: cardLines(card) } });
  return card;
}
