import { UnrepeatError } from '../../core/errors.js';
import { inUse, lessonText } from '../../core/lesson.js';
import { once } from '../../core/once.js';
import { type Scope, within } from '../../core/scope.js';
import { sumAccounts } from '../../platform/jobs/account.js';
import type { Breaker } from '../../platform/jobs/breaker.js';
import { journalKey } from '../../platform/models/journalled.js';
import type { Method } from '../methods/method.js';
import { meter } from '../run/meter.js';
import { taskIsGone } from '../run/workload.js';
import { type Entry, type Experiment, enter, noEntry, type TaskRepeat } from './entry.js';
import { agentOf } from './method-stores.js';
import type { CompareUnits, Learned } from './operation.js';
import { rehearsing } from './rehearsal.js';

interface ComparisonContext extends Experiment {
  breaker: Breaker;
  scope: Scope;
  /** The methods of which a training task waits for a batch's reply. They learn nothing until it has come. */
  waiting: Set<string>;
}

export function compareUnits(experiment: Experiment, breaker: Breaker, scope: Scope): CompareUnits {
  const { methods, plan, settings } = experiment;
  const { repeats = 1 } = settings;
  const comparison = { ...experiment, breaker, scope, waiting: new Set<string>() };
  const learners = methods.filter(({ learning }) => learning);
  const done = { train: 0, test: 0 };
  const total = {
    train: learners.flatMap(({ trainsOn }) => plan.train.slice(0, trainsOn)).length,
    test: plan.test.length * repeats * methods.length,
  };

  return {
    list: async () => ({
      train: plan.train,
      test: plan.test,
      learners: learners.map(({ name }) => name),
      repeats,
    }),

    async attempt(place) {
      const { side } = place;
      const show = (): void =>
        scope.emit({ type: 'progress', label: side, done: done[side], total: total[side] });
      const entries: Entry[] = [];
      const practises = ({ trainsOn = Infinity }: Method): boolean =>
        plan.train.indexOf(place.task) < trainsOn;
      show();
      for (const method of side === 'train' ? learners.filter(practises) : methods) {
        const entry = await entryFor(comparison, method, place);
        entries.push(entry);
        if (entry.error === undefined || !breaker.stopped) done[side]++;
        show();
      }
      return entries;
    },

    async study(name) {
      if (comparison.waiting.has(name)) return null;
      const method = learners.find((learner) => learner.name === name);
      const outcome =
        method && (await guarded(comparison, learnedKey(name), () => learnFromTraining(comparison, method)));
      if (outcome && 'method' in outcome) return outcome;
      if (!breaker.stopped && !outcome?.waits)
        scope.emit({ type: 'warning', message: `${name} learned nothing: ${outcome?.error}` });
      return null;
    },
  };
}

const learnedKey = (method: string): string => journalKey('learned', method);

/** Work that the journal holds is given even after a stop, so a stopped job reports all that it has. */
async function guarded<T>(
  { job: { journal }, breaker }: ComparisonContext,
  key: string,
  work: () => Promise<T>,
) {
  const journalled = (): Promise<T> => once(journal, key, work);
  return (await journal.read(key))?.done ? journalled() : breaker.attempt(journalled);
}

async function locate({ plan }: ComparisonContext, { name }: Method, { side, task, repeat }: TaskRepeat) {
  const problem = await plan.problem(side, task, name, repeat);
  return (
    problem && { problem, key: journalKey('entry', name, side, repeat, problem.task, problem.reference) }
  );
}

async function entryFor(comparison: ComparisonContext, method: Method, place: TaskRepeat): Promise<Entry> {
  const none = (error: string): Entry => noEntry(method.name, place, error);
  if (method.learning) {
    const frozen = (await comparison.job.journal.read(learnedKey(method.name)))?.done;
    if (place.side === 'train' && frozen) return none('The lessons are frozen.');
    if (place.side === 'test' && !frozen)
      return none(comparison.breaker.stopped ? 'Not attempted.' : 'The learning phase did not finish.');
  }
  const found = await locate(comparison, method, place);
  if (!found) return none(taskIsGone);
  const entry = await guarded(comparison, found.key, () =>
    enter(comparison, method, found.problem, place, comparison.scope),
  );
  if ('task' in entry) return { ...entry, task: place.task };
  if (place.side === 'train' && entry.waits) comparison.waiting.add(method.name);
  else if (place.side === 'train' && !comparison.breaker.stopped)
    comparison.scope.emit({
      type: 'warning',
      message: `Training task ${place.task} got no verdict: ${entry.error}`,
    });
  return none(entry.error);
}

async function learnFromTraining(comparison: ComparisonContext, method: Method): Promise<Learned> {
  const { plan, job, models, scope } = comparison;
  const { reference, exhaustive, concurrency } = comparison.settings;
  const practice: Entry[] = [];
  const tasks = plan.train.slice(0, method.trainsOn);
  for (const task of tasks) {
    const found = await locate(comparison, method, { side: 'train', task, repeat: 1 });
    const entry = found && (await job.journal.read(found.key));
    if (entry?.done) practice.push(entry.value as Entry);
  }
  if (practice.length === 0)
    throw new UnrepeatError(
      'No training task got a verdict. Fix what the warnings name, and run the same command.',
    );

  const agent = agentOf(job, method.name, 'train');
  const store = comparison.store.forAgent(agent);
  const { emit, reading } = meter(scope.emit);
  await method.learning?.learn(
    { store, models, reference, exhaustive, concurrency, rehearse: rehearsing(comparison, method) },
    within({ ...scope, emit }, `method:${method.name}`, 'study'),
  );
  const parts = [...practice, reading()];
  const frozen = await comparison.frozen(method.name);
  const lessons = await frozen.lessons.list(inUse);
  return {
    method: method.name,
    agent,
    tasks: practice.length,
    passed: practice.filter(({ passed }) => passed).length,
    errors: tasks.length - practice.length,
    usage: sumAccounts(parts.map(({ usage }) => usage)),
    dropped: parts.flatMap(({ dropped }) => dropped),
    lessons: lessons.map((lesson) => ({ id: lesson.id, version: lesson.version, text: lessonText(lesson) })),
  };
}
