import { toContext } from '../../../core/context.js';
import type { ModelRequest, Models } from '../../../core/model.js';
import type { Scope } from '../../../core/scope.js';
import { estimateTokens, requestTokens } from '../../../platform/models/fit.js';
import { scriptedModel } from '../../../platform/models/scripted.js';
import { mean } from '../../../platform/statistics/paired-interval.js';
import type { Problem, Usual } from '../../benchmarks/benchmark.js';
import type { Workload } from '../../run/workload.js';
import { staged } from '../../strategies/staged.js';
import type { Script } from './stand-ins.js';

const measured = 20;
/** What the stand-in's own tool and two messages add to a request. */
const ownTokens = 40;

/** Models that keep the request and refuse it, which ends an attempt at its first call. */
export function probe(contextSize: number): { models: Models; requests: ModelRequest[] } {
  const model = scriptedModel(() => ({ finish: 'refusal' }), { contextSize });
  return { models: () => model, requests: model.requests };
}

/**
 * Measures the real actor's first request on tasks from all over the list. `workload` has to be built on the
 * probe's models. Gives the script of a usual attempt, and a task to rehearse it on.
 */
export async function scriptFor(
  { actor, usual }: Workload,
  problems: readonly Problem[],
  requests: readonly ModelRequest[],
  scope: Scope,
): Promise<{ script: Omit<Script, 'judged'>; problem: Problem }> {
  const every = Math.ceil(problems.length / measured);
  const sample = problems.filter((_, at) => at % every === 0);
  for (const { task, environment } of sample) await staged(environment)(actor)(task, toContext(scope));

  const sizeOf = ({ task }: Problem): number => estimateTokens(task.input);
  const [problem] = sample.toSorted((a, b) => sizeOf(a) - sizeOf(b)).slice(sample.length >> 1) as [Problem];
  const guess: Usual = {
    reply: 200,
    calls: requests.some(({ tools }) => tools?.length) ? 3 : 0,
    result: 200,
  };
  const { reply, calls = 0, result = 0, replies = 1, writesTests = false } = usual ?? guess;
  const preamble = mean(requests.map(requestTokens)) - sizeOf(problem) - ownTokens;
  return { script: { preamble, reply, calls, result, replies, writesTests }, problem };
}
