import { UnrepeatError } from '../../../core/errors.js';
import type { Json } from '../../../core/json.js';
import type { ToolSchema } from '../../../core/message.js';
import type { Model } from '../../../core/model.js';
import type { Scene, User } from '../../../core/scene.js';
import { stepsOf } from '../../../traces/messages/steps.js';
import { isList, objectOf } from '../../../traces/values.js';
import type { Benchmark, Problem, RecordContext, Setup } from '../benchmark.js';
import { oncePerJob } from '../data-file.js';
import { reactUntil } from '../react-until.js';
import { airline } from './airline/index.js';
import { transfer } from './common.js';
import { customer, openingOf } from './customer.js';
import { idOf, type Key, key, policyOf, recordsOf, schemasOf, tauTasksOf } from './files.js';
import type { Domain } from './operation.js';
import { replay } from './replay.js';
import { retail } from './retail/index.js';
import { callsOf, mostTurns, type Outcome, openSession, reward, type TauSession } from './session.js';

/** Customer service under a policy, with a database and a customer whom a model plays (Yao et al., 2024). */
function tauBench(domain: Domain): Benchmark {
  const database = oncePerJob((setup) => recordsOf(domain, setup));
  return {
    name: `tau-${domain.name}`,
    splits: Object.keys(domain.splits),
    usual: domain.usual,

    problems: (split, setup) => problemsOf(domain, database, split, setup),

    actor: (models) =>
      reactUntil(({ result }) => result?.name === transfer, {
        model: oneCallAtATime(models('actor')),
        maxActions: mostTurns,
        maxRepeats: mostTurns,
      }),

    async recorded({ task_id: number, traj, info }, context) {
      if (number === undefined || !isList(traj)) return undefined;
      const task = idOf(context.split ?? 'test', number);
      const records = await database(context);
      const wanted = key.safeParse(objectOf(info).task).data ?? (await keyOf(domain, number, context));
      if (!records.users?.[wanted.user_id]) {
        throw new UnrepeatError(
          `${context.place} is a run of another domain: ${domain.name} has no user ${wanted.user_id}. Name the benchmark that it was made on.`,
        );
      }
      const session = openSession(domain, records);
      const turns = replay(stepsOf(traj), session);
      const verdict = reward(session.outcome(), turns, wanted, openSession(domain, records));
      return [{ task, output: '', grade: async () => verdict }];
    },
  };
}

export const tauRetail = tauBench(retail);
export const tauAirline = tauBench(airline);

async function problemsOf(
  domain: Domain,
  database: (setup: Setup) => ReturnType<typeof recordsOf>,
  split: string,
  setup: Setup,
): Promise<Problem[]> {
  const tauTasks = await tauTasksOf(domain, split, setup);
  const records = await database(setup);
  const instructions = await policyOf(domain, setup);
  const schemas = await schemasOf(domain, setup);
  const fresh = (): TauSession => openSession(domain, records);
  return tauTasks.map(
    (tauTask): Problem => ({
      task: { id: tauTask.id, input: `Serve ${domain.name} customer ${tauTask.id}.` },
      opening: (scope) => openingOf(setup.models('user'), tauTask.instruction, scope),
      environment: ({ input }) => ({
        instructions,
        ...sceneAt(fresh(), domain, schemas, customer(setup.models('user'), tauTask.instruction, input)),
      }),
      async check({ steps }, { state }) {
        const turns = steps.filter(({ role }) => role === 'assistant').length;
        return reward(state as Outcome, turns, tauTask, fresh());
      },
      reference: { calls: callsOf(tauTask), mentions: tauTask.outputs },
    }),
  );
}

function sceneAt(
  session: TauSession,
  { operations }: Domain,
  schemas: readonly ToolSchema[],
  caller: User,
): Scene {
  return {
    tools: schemas.map((schema) => ({
      ...schema,
      effect: operations[schema.name]?.effect ?? 'write',
      run: (input) => session.call(schema.name, input),
    })),
    user: {
      async answer(reply, scope) {
        session.tell(reply);
        const answer = session.ended ? undefined : await caller.answer(reply, scope);
        if (answer === undefined) session.end();
        return answer;
      },
    },
    state: session.outcome,
  };
}

/** The benchmark runs only the first call of a message. */
const oneCallAtATime = (model: Model): Model => ({
  ...model,
  async generate(request, scope) {
    const reply = await model.generate(request, scope);
    return { ...reply, calls: reply.calls.slice(0, 1) };
  },
});

/** For a run that does not hold its own task. */
async function keyOf(domain: Domain, number: Json, context: RecordContext): Promise<Key> {
  const { split = 'test', place } = context;
  const tauTasks = await tauTasksOf(domain, split, context);
  const found = tauTasks.find(({ id }) => id === idOf(split, number));
  if (found) return found;
  throw new UnrepeatError(
    `${place} is a run of task ${number}, and the ${split} split of ${domain.name} has ${tauTasks.length} tasks. Name its split with --split.`,
  );
}
