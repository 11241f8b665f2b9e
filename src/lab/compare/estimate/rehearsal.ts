import type { Emit } from '../../../core/events.js';
import type { Model } from '../../../core/model.js';
import { type Scope, within } from '../../../core/scope.js';
import { type Account, accountOf, sumAccounts } from '../../../platform/jobs/account.js';
import { jobModels } from '../../../platform/jobs/job-models.js';
import { reported } from '../../../platform/models/reported.js';
import { openStore } from '../../../platform/store/open-store.js';
import type { Problem } from '../../benchmarks/benchmark.js';
import type { Method } from '../../methods/method.js';
import { type Experiment, enter } from '../entry.js';
import { agentOf } from '../method-stores.js';
import type { Side } from '../plan.js';
import { filler, type Script, standIn, standInActor, standInProblem } from './stand-ins.js';

export type Role = Parameters<Experiment['models']>[0];

export interface Stage extends Pick<Experiment, 'settings' | 'methods' | 'workload' | 'plan'> {
  script: Script;
  problem: Problem;
  /** Throws for a role that has no model. */
  modelFor(role: Role): Pick<Model, 'name' | 'contextSize'>;
}

/** Tokens of lessons that a learning method is taken to show. */
const advice = filler(600);

/**
 * What a job would pay for one task on each side, if that task passed at the given trial. The methods
 * really run, in a store in memory, so whatever they share or skip is shared or skipped here too.
 */
export async function rehearse(stage: Stage, passes: number, outer: Scope): Promise<Record<Side, Account>> {
  const { settings, script, modelFor } = stage;
  const store = await openStore({ location: ':memory:', blocking: true });
  const job = await store.jobs.open('compare', {}, {});
  const models: Experiment['models'] = (role) =>
    jobModels(job, { model: standIn(modelFor(role), role, script), prices: settings.prices })(role);
  const own = standIn({ name: 'trained', contextSize: 8192 }, 'reflector', script);
  const trained = new Map(
    stage.methods.flatMap(({ name, trained }) =>
      trained === 'needed'
        ? [[name, reported(own, 'trained reflector', { input: 0, output: 0 })] as const]
        : [],
    ),
  );
  const workload = { ...stage.workload, actor: standInActor(models, script) };
  const experiment = { ...stage, workload, models, trained, store, job, frozen: async () => store };

  async function paidOn(side: Side, methods: readonly Method[]): Promise<Account> {
    const paid: Account[] = [];
    const emit: Emit = (event) => {
      if (event.type === 'model_called' && !event.replayed) paid.push(accountOf(event));
    };
    const scope = { ...outer, emit };
    for (const method of methods) {
      const problem = standInProblem(stage.problem, script, models, passes);
      await enter(experiment, advised(method), problem, { side, task: problem.task.id, repeat: 1 }, scope);
      if (side === 'test') continue;
      const learningContext = { ...settings, store: store.forAgent(agentOf(job, method.name, side)), models };
      await method.learning?.learn(learningContext, within(scope, `method:${method.name}`, 'study'));
    }
    return sumAccounts(paid);
  }

  try {
    const learners = stage.methods.filter(({ learning }) => learning);
    return { train: await paidOn('train', learners), test: await paidOn('test', stage.methods) };
  } finally {
    await job.close('finished');
    await store.close();
  }
}

const advised = ({ learning, ...method }: Method): Method => ({
  ...method,
  learning: learning && { ...learning, advise: async () => ({ advice, lessons: [], tokens: 0 }) },
});
