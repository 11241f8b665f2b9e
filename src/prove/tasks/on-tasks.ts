import { UnrepeatError } from '../../core/errors.js';
import type { Job } from '../../core/job.js';
import { unique, uniqueBy } from '../../core/lists.js';
import type { Models } from '../../core/model.js';
import type { Store } from '../../core/store.js';
import { clipped } from '../../core/text.js';
import type { Reference, Task, Trajectory } from '../../core/trial.js';
import type { Problem } from '../../lab/benchmarks/benchmark.js';
import { single } from '../../lab/methods/baselines.js';
import { attempt } from '../../lab/run/attempt.js';
import type { Workload } from '../../lab/run/workload.js';
import { taskIsGone } from '../../lab/run/workload.js';
import { isWrite } from '../../learn/examine/comparison.js';
import { findingsIn } from '../../learn/examine/findings-in.js';
import { ToolSurvey } from '../../learn/examine/tool-guide.js';
import { makeupOf } from '../../lessons/holdout/set-up.js';
import { mayAct } from '../../lessons/recall/index.js';
import { tokensOf } from '../../platform/jobs/account.js';
import { defaultSeed, jobModels } from '../../platform/jobs/job-models.js';
import type { JobContext } from '../../platform/jobs/operation.js';
import { type CaseRunner, type Offer, type Subject, seededFraction } from '../case-runner.js';
import type { Result } from '../paired.js';
import { conductText } from '../replay/request.js';
import type { ProveSettings } from '../settings.js';
import { marksOf } from '../sources.js';

export interface ProofContext {
  store: Store;
  job: Job;
  models: Models;
  settings: ProveSettings;
}

export function proofContextOf({ store, job }: JobContext, settings: ProveSettings): ProofContext {
  return { store, job, settings, models: jobModels(job, settings) };
}

/** One attempt for each side, with the same seeds. The runs are kept apart, so that `learn` never reads them. */
export async function onTasks(workload: Workload, { store, job, models, settings }: ProofContext) {
  const { seed = defaultSeed, limit, temperature, prices } = settings;
  const all = (await workload.problems(workload.split)).slice(0, limit);
  const problems = new Map(all.map((problem) => [problem.task.id, problem]));
  const marked = all.map(({ task }) => ({ task, marks: marksOf(task, workload.collection) }));
  // A task that is there twice would be counted as two pieces of evidence.
  const tasks = uniqueBy(marked, ({ marks }) => marks[0])
    .map((one) => ({ ...one, place: seededFraction(seed, `${one.marks[0]}`) }))
    .sort((a, b) => a.place - b.place);
  const own = store.forAgent(`prove/${job.id}`);

  const runner: CaseRunner = {
    way: 'tasks',
    offers: async (subjects) => subjects.map((subject) => offerOf(subject, tasks, problems)),

    async attempt(id, arm, { advise, checks }, scope) {
      const problem = problems.get(id);
      if (!problem) throw new UnrepeatError(taskIsGone);
      const { task, reference } = problem;
      const attemptContext = {
        ...workload,
        method: { name: arm, solver: single.solver },
        remember: async ({ input }: Task) => ({
          advice: await advise(input, workload.runsChecks),
          lessons: [],
          reflections: [],
          checks,
        }),
        settings: { trials: 1, temperature, prices },
        models,
        store: own,
        knowledge: own,
        journal: job.journal,
      };
      const { result, history } = await attempt(problem, attemptContext, scope);
      const { trajectory } = history[0] as (typeof history)[number];
      return {
        passed: result.passed,
        needs: needsOf(reference, trajectory),
        name: id,
        marks: marksOf(task, workload.collection),
        input: clipped(task.input, 600),
        conduct: clipped(conductText(trajectory.steps.filter(({ role }) => role === 'assistant')), 600),
        types: result.passed ? [] : unique(findingsIn({ trajectory, reference }).map(({ type }) => type.id)),
        tokens: tokensOf(result.usage),
        makeup: makeupOf(trajectory),
      };
    },
  };
  return { ...runner, tasks };
}

/** The tasks that a subject's lessons bear on, less those that they were learned from. */
function offerOf(
  { lessons, sources }: Subject,
  tasks: readonly { task: Problem['task']; marks: string[] }[],
  problems: ReadonlyMap<string, Problem>,
): Offer {
  // What a simulated user will ask is not known until they speak.
  const cued = tasks.filter(({ task }) => problems.get(task.id)?.opening || mayAct(task.input, lessons));
  const kept = cued.filter(({ marks }) => !marks.some((mark) => sources.has(mark)));
  const cases = kept.map(({ task }) => task.id);
  const actions = cases.filter((id) => needsOf(problems.get(id)?.reference) === 'action');
  return { cases, actions, leftOut: cued.length - kept.length };
}

/** Before any attempt, only a tool's name says whether it writes. */
function needsOf(reference?: Reference, trajectory?: Trajectory): Result['needs'] {
  const tools = new ToolSurvey();
  if (trajectory) tools.see({ source: { format: 'unrepeat' }, trajectory });
  const guide = tools.guide();
  return reference?.calls && (reference.calls.some((call) => isWrite(call, guide)) ? 'action' : 'refusal');
}
