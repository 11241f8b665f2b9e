import { UsageError } from '../../../core/errors.js';
import type { Model } from '../../../core/model.js';
import type { Scope } from '../../../core/scope.js';
import { type Account, type RoleAccount, sumAccounts } from '../../../platform/jobs/account.js';
import { namedFor } from '../../../platform/jobs/job-models.js';
import { namedModel } from '../../../platform/models/named.js';
import { toModel } from '../../../platform/models/to-model.js';
import { openStore } from '../../../platform/store/open-store.js';
import { loadWorkload } from '../../run/workload.js';
import { planOf } from '../plan.js';
import { type CompareSettings, methodsOf } from '../settings.js';
import { type Role, rehearse, type Stage } from './rehearsal.js';
import { probe, scriptFor } from './script.js';

export interface Outlook extends RoleAccount {
  /** The share of attempts that pass. */
  passRate: number;
  roles: Account;
}

export interface CompareEstimate {
  methods: string[];
  tasks: { test: number; train: number };
  repeats: number;
  /** False where the tasks do not say how long an attempt usually is, so that it is a guess. */
  sized: boolean;
  /** From the cheapest to the dearest. */
  outlooks: Outlook[];
}

const passRates = [1, 0.5, 0];
/** A learning phase may make more trials than `--trials`. */
const mostInPractice = 4;

/** What a comparison would cost. It calls no model, needs no key, and stores nothing. */
export async function estimateComparison(settings: CompareSettings, scope: Scope): Promise<CompareEstimate> {
  const stage = await stageOf(settings, scope);
  const { trials, repeats = 1 } = settings;
  const tasks = { test: stage.plan.test.length, train: stage.plan.train.length };

  // The last job is the one in which nothing ever passes.
  const jobs: Account[] = [];
  for (let passes = 1; passes <= Math.max(trials, tasks.train && mostInPractice) + 1; passes++) {
    const { train, test } = await rehearse(stage, passes, scope);
    jobs.push(sumAccounts([scaled(train, tasks.train), scaled(test, tasks.test * repeats)]));
  }
  const outlooks = passRates.map((passRate): Outlook => {
    const chanceOf = (at: number): number => (1 - passRate) ** at * (at < jobs.length - 1 ? passRate : 1);
    const roles = rounded(
      sumAccounts(jobs.flatMap((job, at) => (chanceOf(at) > 0 ? [scaled(job, chanceOf(at))] : []))),
    );
    const { all } = sumAccounts(Object.values(roles).map((part) => ({ all: part })));
    return { passRate, ...(all as RoleAccount), roles };
  });
  return {
    methods: stage.methods.map(({ name }) => name),
    tasks,
    repeats,
    sized: Boolean(stage.workload.usual),
    outlooks,
  };
}

async function stageOf(settings: CompareSettings, scope: Scope): Promise<Stage> {
  const modelFor = (role: Role): Model => {
    const like = namedFor(role, settings);
    const baseUrl = /^\s*(compatible|ollama):/i.test(`${like}`) ? settings.baseUrl : undefined;
    return typeof like === 'string'
      ? namedModel(like, { ...settings, baseUrl, apiKey: 'unused' })
      : toModel(like);
  };
  const methods = methodsOf(settings);
  const open = methods.find(({ unforeseeable }) => unforeseeable);
  if (open)
    throw new UsageError(
      `The calls of ${open.name} cannot be estimated. Run with a small --limit, and see how many tokens a task takes.`,
    );
  const { models, requests } = probe(modelFor('actor').contextSize);
  const store = await openStore({ location: ':memory:', blocking: true });
  const job = await store.jobs.open('compare', {}, {});
  try {
    const workload = await loadWorkload(settings, models, job.journal, scope);
    if (workload.ownAgent)
      throw new UsageError(
        "Your own agent's calls cannot be estimated. Run with a small --limit, and see how many tokens a task takes.",
      );
    const plan = await planOf(workload, methods, settings, job.journal);
    const tested = new Set(plan.test);
    const problems = (await workload.problems(workload.split)).filter(({ task }) => tested.has(task.id));
    const { script, problem } = await scriptFor(workload, problems, requests, scope);
    const judged = /^judge\b/.test(`${settings.evaluator}`);
    const writesTests = script.writesTests && !settings.evaluator;
    return {
      settings,
      methods,
      workload,
      plan,
      modelFor,
      problem,
      script: { ...script, judged, writesTests },
    };
  } finally {
    await job.close('finished');
    await store.close();
  }
}

const scaled = (account: Account, factor: number): Account =>
  mapped(
    account,
    (count) => count * factor,
    (cost) => cost * factor,
  );

const rounded = (account: Account): Account => mapped(account, Math.round, (cost) => cost);

function mapped(
  account: Account,
  count: (value: number) => number,
  dollars: (value: number) => number,
): Account {
  return Object.fromEntries(
    Object.entries(account).map(([role, { calls, inputTokens, outputTokens, cost }]) => [
      role,
      {
        calls: count(calls),
        inputTokens: count(inputTokens),
        outputTokens: count(outputTokens),
        cost: cost && dollars(cost),
      },
    ]),
  );
}
