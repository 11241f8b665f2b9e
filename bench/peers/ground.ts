import PQueue from 'p-queue';
import { callText } from '../../src/core/message.js';
import { trajectoryOf } from '../../src/core/roles.js';
import { toScope } from '../../src/core/scope.js';
import type { Problem } from '../../src/lab/benchmarks/benchmark.js';
import { hotel, benchmark as inHotel } from '../../src/lab/benchmarks/house-rules/hotel.js';
import { benchmark as inShop } from '../../src/lab/benchmarks/house-rules/index.js';
import { shop } from '../../src/lab/benchmarks/house-rules/shop.js';
import { namedModel } from '../../src/platform/models/named.js';
import { transcript } from '../../src/platform/models/transcript.js';
import type { Terms } from './arm.js';

/** One attempt, with all that our own learning gets to read of it. */
export interface Rollout {
  task: string;
  input: string;
  transcript: string;
  passed: boolean;
  /** The check's words, and for a failure the right calls. */
  feedback: string;
  tokens: number;
}

/** What a peer learns on. It may change the agent's instructions, and nothing else. */
export interface Ground {
  /** Where the agent's model answers chat completions, as `local`. */
  baseUrl: string;
  instructions: string;
  /** The true ones, which no peer reads. */
  rules: string[];
  /** Tasks' ids. */
  train: string[];
  validation: string[];
  attempt(tasks: readonly string[], instructions: string): Promise<Rollout[]>;
  /** For the peer's own calls. Attempts are counted already. */
  charge(tokens: number): void;
  /** Tokens. A peer stops once there are none, and may finish the step that it is in. */
  left(): number;
}

export type Peer = (ground: Ground) => Promise<{ instructions: string; notes: object }>;

export async function groundOf(terms: Terms, baseUrl: string): Promise<Ground & { test: string[] }> {
  const [benchmark, business] = terms.benchmark === inHotel.name ? [inHotel, hotel] : [inShop, shop];
  const scope = toScope();
  const model = namedModel('compatible:local', { baseUrl, contextSize: 8192, timeoutMs: 1_800_000 });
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
    const tokens = (made.usage?.inputTokens ?? 0) + (made.usage?.outputTokens ?? 0);
    const right = reference?.calls?.map(callText).join(', then ') || 'none';
    left -= tokens;
    return {
      task: task.id,
      input: task.input,
      transcript: transcript(made.steps.slice(2), { tokens: 1000 }),
      passed: passed === true,
      feedback: passed ? 'Right.' : `Wrong. ${feedback} The right calls: ${right}.`,
      tokens,
    };
  }

  return {
    baseUrl,
    instructions: (await sceneOf(train[0] as Problem)).instructions ?? '',
    rules: business.rules.map(({ text }) => text),
    train: idsOf(train.slice(0, terms.trainingTasks)),
    validation: idsOf(validation),
    test: idsOf(test.slice(0, terms.testTasks)),
    attempt: (ids, instructions) =>
      queue.addAll(ids.map((id) => () => attempt(problems.get(id) as Problem, instructions))),
    charge(tokens) {
      left -= tokens;
    },
    left: () => left,
  };
}
