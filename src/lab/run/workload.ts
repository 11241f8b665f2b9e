import { toActor } from '../../core/agent.js';
import { UnrepeatError, UsageError } from '../../core/errors.js';
import type { Journal } from '../../core/job.js';
import type { Models } from '../../core/model.js';
import type { Actor } from '../../core/roles.js';
import type { Scope } from '../../core/scope.js';
import { isOverseen } from '../actors/dialogue.js';
import type { Benchmark, Problem, Usual } from '../benchmarks/benchmark.js';
import { benchmarks } from '../benchmarks/index.js';
import { equipmentOf, type MethodInputs } from './equipment.js';
import { journalledTools } from './journalled-tools.js';
import { journalledAgent, journalledEvaluator } from './journalled-work.js';
import { actorNamed, evaluatorNamed } from './named-roles.js';
import { outsideAgent } from './outside-agent.js';
import { ownTasks } from './own-tasks.js';
import type { TaskSettings } from './settings.js';
import { editionOf, importModule, isModule, type UserModule } from './user-module.js';

/** Tasks and their actor, with everything that must not happen twice behind the journal. */
export interface Workload {
  /** The set that the tasks' ids belong to. */
  collection: string;
  splits: readonly string[];
  /** The one that the settings name. */
  split: string;
  /** All of a split, and never none. Each call makes new checks, which know nothing of earlier attempts. */
  problems(split: string): Promise<Problem[]>;
  actor: Actor;
  usual?: Usual;
  /** We see none of its model calls, so its tokens are whatever it reports. */
  ownAgent: boolean;
  /** It is one of our actors, so the lessons' checks can run before its calls. */
  runsChecks: boolean;
  /** It has some that we cannot see. */
  sideEffects: boolean;
  equipment: MethodInputs;
  /** The user's own code may share a folder or a terminal, so by default it runs one task at a time. */
  opaque: boolean;
  /** What was read from files, the tasks aside. */
  material: unknown;
}

export const taskIsGone = 'The task is no longer in its file. Put it back, or start over with --fresh.';

const oneAttempt =
  'The agent has side effects, so each task gets one attempt. To allow retries, add --repeat-effects.';

export async function loadWorkload(
  settings: TaskSettings,
  models: Models,
  journal: Journal,
  scope: Scope,
): Promise<Workload> {
  const { tasks, evaluator, assume, data } = settings;
  const outside = await outsideAgent(settings);
  const actor = outside ? undefined : settings.actor;
  const module = await modulesOf({ tasks, actor });
  const published = await (benchmarks.get(tasks)?.() ?? module.benchmark);
  const benchmark = published ?? (await ownTasks(settings, module));
  const split = splitOf(benchmark, settings);

  const named = actor && !isModule(actor) ? actorNamed(actor, models) : undefined;
  const own = outside ?? (module.agent && toActor(module.agent));
  const sideEffects = settings.sideEffects ?? module.sideEffects;
  const agent = own && journalledAgent(own, journal, { sideEffects, assume });
  const ownAgent = !named && Boolean(agent);
  if (ownAgent && sideEffects && !settings.repeatEffects) scope.emit({ type: 'notice', message: oneAttempt });
  const equipment = await equipmentOf(settings);
  const opaqueJudge =
    Boolean(module.evaluator) || typeof evaluator === 'function' || /^command:/.test(`${evaluator}`);
  return {
    collection: benchmark.name,
    splits: benchmark.splits,
    split,
    actor: named ?? agent ?? benchmark.actor(models),
    usual: benchmark.usual,
    ownAgent,
    runsChecks: !ownAgent || (!outside && isOverseen(module.agent)),
    sideEffects: ownAgent && Boolean(sideEffects),
    equipment,
    material: [equipment, [tasks, actor ?? ''].filter(isModule).map(editionOf)],
    opaque: Boolean(agent) || opaqueJudge,
    async problems(name) {
      const problems = await benchmark.problems(name, { models, data, scope });
      if (problems.length === 0) {
        const where = benchmark.splits.length > 1 ? `The ${name} split of ${tasks}` : tasks;
        throw new UnrepeatError(`${where} has no tasks. Each needs an \`input\`.`);
      }
      const checked = published ? problems.map((given) => rechecked(given, settings, models)) : problems;
      return checked.map((problem) => behindJournal(problem, journal, { opaqueJudge, assume }));
    },
  };
}

function behindJournal(
  { environment, check, ...rest }: Problem,
  journal: Journal,
  { opaqueJudge, assume }: Pick<TaskSettings, 'assume'> & { opaqueJudge: boolean },
): Problem {
  return {
    ...rest,
    environment: environment && journalledTools(environment, journal, assume),
    check: opaqueJudge ? journalledEvaluator(check, journal) : check,
  };
}

async function modulesOf({ tasks, actor }: TaskSettings): Promise<UserModule> {
  const main = isModule(tasks) ? await importModule(tasks) : {};
  if (isModule(tasks) && !main.tasks && !main.benchmark) {
    throw new UsageError(
      `${tasks} exports no \`tasks\`. Export them, or run a task file with --actor ${tasks}.`,
    );
  }
  if (!actor || !isModule(actor)) return main;
  const { tasks: _tasks, benchmark: _benchmark, ...other } = await importModule(actor);
  if (other.agent || other.environment) return { ...main, ...other };
  throw new UsageError(
    `${actor} exports no agent. Make its default export a function (task, { advice }) => output.`,
  );
}

function splitOf({ splits }: Benchmark, { tasks, split = splits[0] }: TaskSettings): string {
  if (split !== undefined && splits.includes(split)) return split;
  throw new UsageError(`${tasks} has no split "${split}". Choose from: ${splits.join(', ')}.`);
}

/** Another evaluator may steer a benchmark's retries, but the benchmark still gives the grade. */
function rechecked(problem: Problem, { evaluator }: TaskSettings, models: Models): Problem {
  if (!evaluator) return problem;
  const output = problem.reference?.output;
  const check =
    typeof evaluator === 'function'
      ? evaluator
      : evaluatorNamed(evaluator, models, {
          id: problem.task.id,
          expected: output === undefined ? output : [output],
        });
  return { ...problem, check, grade: problem.grade ?? problem.check };
}
