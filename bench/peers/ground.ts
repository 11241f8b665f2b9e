import PQueue from 'p-queue';
import { callText, type Usage } from '../../src/core/message.js';
import type { Model } from '../../src/core/model.js';
import { trajectoryOf } from '../../src/core/roles.js';
import { toScope } from '../../src/core/scope.js';
import type { Benchmark, Problem } from '../../src/lab/benchmarks/benchmark.js';
import { transcript } from '../../src/platform/models/transcript.js';
import type { Terms } from './arm.js';

/** One attempt, with all that our own learning gets to read of it. */
export interface Rollout {
  task: string;
  input: string;
  transcript: string;
  passed: boolean;
  /** The check's words, and for a failure the right calls, if the benchmark gives them. */
  feedback: string;
  tokens: number;
}

/** What a peer learns on. It may change the agent's instructions, and nothing else. */
export interface Ground {
  instructions: string;
  /** Tasks' ids. */
  train: string[];
  validation: string[];
  attempt(tasks: readonly string[], instructions: string): Promise<Rollout[]>;
  /** Asks the model that rewrites the instructions. */
  reflect(prompt: string): Promise<string>;
  /** For the peer's own calls. Attempts and reflections are counted already. */
  charge(tokens: number): void;
  /** Tokens. A peer stops once there are none, and may finish the step that it is in. */
  left(): number;
}

export type Peer<Given = Ground> = (ground: Given) => Promise<{ instructions: string; notes: object }>;

const tokensOf = ({ usage }: { usage?: Usage }): number =>
  (usage?.inputTokens ?? 0) + (usage?.outputTokens ?? 0);

export async function groundOf(
  benchmark: Benchmark,
  { model, reflector = model }: { model: Model; reflector?: Model },
  terms: Pick<Terms, 'tokens' | 'trainingTasks' | 'testTasks'>,
): Promise<Ground & { test: string[] }> {
  const scope = toScope();
  const actor = benchmark.actor(() => model);
  const [train = [], validation = [], test = []] = await Promise.all(
    ['train', 'validation', 'test'].map((split) => benchmark.problems(split, { scope, models: () => model })),
  );
  const problems = new Map([...train, ...validation, ...test].map((problem) => [problem.task.id, problem]));
  const queue = new PQueue({ concurrency: Number(process.env.UNREPEAT_PARALLEL ?? 8) });
  const sceneOf = async ({ task, environment }: Problem) =>
    (await environment?.(task, scope)) ?? { tools: [] };
  const idsOf = (some: Problem[]): string[] => some.map(({ task }) => task.id);
  let left = terms.tokens;

  async function attempt(problem: Problem, instructions: string): Promise<Rollout> {
    const { task, check, reference } = problem;
    const scene = { ...(await sceneOf(problem)), instructions };
    const made = await actor(task, { ...scope, scene, advice: '', reflections: [] });
    const { passed, feedback = '' } = await check(trajectoryOf(task, made), {
      ...scope,
      state: scene.state?.(),
    });
    const tokens = tokensOf(made);
    const right =
      reference?.calls && `The right calls: ${reference.calls.map(callText).join(', then ') || 'none'}.`;
    left -= tokens;
    return {
      task: task.id,
      input: task.input,
      transcript: transcript(made.steps.slice(2), { tokens: 1000 }),
      passed: passed === true,
      feedback: passed ? 'Right.' : ['Wrong.', feedback, right].filter(Boolean).join(' '),
      tokens,
    };
  }

  return {
    instructions: (await sceneOf(train[0] as Problem)).instructions ?? '',
    train: idsOf(train.slice(0, terms.trainingTasks)),
    validation: idsOf(validation),
    test: idsOf(test.slice(0, terms.testTasks)),
    attempt: (ids, instructions) =>
      queue.addAll(ids.map((id) => () => attempt(problems.get(id) as Problem, instructions))),
    async reflect(prompt) {
      // A small model's prompts run on, and the agent would have to read them at every attempt.
      const maxTokens = reflector === model ? 600 : 4000;
      const reply = await reflector.generate(
        { messages: [{ role: 'user', text: prompt }], maxTokens },
        scope,
      );
      left -= tokensOf(reply);
      return reply.text;
    },
    charge(tokens) {
      left -= tokens;
    },
    left: () => left,
  };
}
