import { messageOf } from '../../core/errors.js';
import type { Journal } from '../../core/job.js';
import { type Assumption, atMostOnce, once } from '../../core/once.js';
import type { Actor, Attempt, Context, Evaluator } from '../../core/roles.js';
import type { LastingCall } from '../../core/scene.js';
import type { Task } from '../../core/trial.js';
import { graver } from '../../core/unrestored.js';
import { journalKey } from '../../platform/models/journalled.js';

export interface OpaqueAgent {
  /** Whether an attempt does things that must not be done twice. */
  sideEffects?: boolean;
  assume?: Assumption;
}

interface RecordedAttempt {
  attempt: Attempt;
  state?: unknown;
  /** Its calls that later trials must not repeat. */
  lasting?: (Omit<LastingCall, 'result'> & { result: unknown })[];
}

const lostResult: RecordedAttempt = {
  attempt: {
    output: '',
    steps: [],
    ending: 'finished',
    unrestored: {
      reason: 'The job was stopped during this attempt, and its output is lost.',
      isPassSound: true,
    },
  },
};

/** We cannot see the calls of the user's own agent, so its whole attempt is what gets replayed. */
export function journalledAgent(actor: Actor, journal: Journal, { sideEffects, assume }: OpaqueAgent): Actor {
  return async (task, context) => {
    const key = journalKey('attempt', context.path, task, context.advice);
    let made: RecordedAttempt | undefined;
    const work = async (): Promise<RecordedAttempt> => {
      made = await recordedAttempt(actor, task, context);
      return made;
    };
    const description = `An attempt at task ${task.id}, by an agent with side effects,`;
    const {
      attempt,
      state,
      lasting = [],
    } = await (sideEffects
      ? atMostOnce(journal, journalKey('attempt', context.path), { description, work, lostResult }, assume)
      : once(journal, key, work));
    if (!made)
      for (const call of lasting) context.lasting?.add({ ...call, result: Promise.resolve(call.result) });
    return { state, ...attempt };
  };
}

async function recordedAttempt(actor: Actor, task: Task, context: Context): Promise<RecordedAttempt> {
  const { scene } = context;
  const earlier = new Set(context.lasting);
  const attempt = await actor(task, context);
  const calls = [...(context.lasting ?? [])].filter((call) => !earlier.has(call));
  // A call that the agent gave up waiting for has no result yet.
  const results = await Promise.all(
    calls.map(({ result }) => Promise.race([result, 'Done.']).catch((error) => `Error: ${messageOf(error)}`)),
  );
  return {
    attempt: { ...attempt, unrestored: graver(attempt.unrestored, scene.unrestored?.()) },
    state: await scene.state?.(),
    lasting: calls.map((call, at) => ({ ...call, result: results[at] })),
  };
}

/** For a judge that may be slow, a person, or looking at a world that has since moved on. */
export function journalledEvaluator(evaluator: Evaluator, journal: Journal): Evaluator {
  return (trajectory, context) =>
    once(journal, journalKey('verdict', context.path, trajectory), () => evaluator(trajectory, context));
}
