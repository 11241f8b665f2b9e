import type { Model } from '../../../core/model.js';
import { type Actor, type Attempt, withAdvice } from '../../../core/roles.js';
import { clip } from '../../../platform/models/fit.js';
import { withoutReasoning } from '../../../platform/models/reasoning.js';
import { type ModelLike, toModel } from '../../../platform/models/to-model.js';
import { type RetryOptions, restaged } from '../repeating.js';
import { callIn, type Powers } from './program.js';

export interface PolicyOptions extends Omit<RetryOptions, 'evaluator' | 'maxTrials'> {
  /** The program's text. */
  source: string;
  /** What `ask` reaches. The program cannot choose another. */
  model: ModelLike;
}

export const asking =
  (model: Model, maxTokens: number): Powers[string] =>
  async (prompt, scope) => {
    const room = Math.min(maxTokens, Math.floor(model.contextSize / 3));
    const messages = [{ role: 'user', text: clip(prompt, model.contextSize / 2) || '.' }] as const;
    return withoutReasoning((await model.generate({ messages, maxTokens: room }, scope)).text);
  };

/** Acts by a program's `solve`. It is told the task, and never what a check makes of an answer. */
export function policy(options: PolicyOptions): Actor {
  const ask = asking(toModel(options.model), 512);
  return async (task, context) => {
    const act = restaged(options);
    const attempts: Attempt[] = [];
    const attempt: Powers[string] = async (advice, scope) => {
      const isBarred = options.sideEffects && options.repeatEffects !== true && attempts.length > 0;
      if (!isBarred) attempts.push(await act(task, withAdvice({ ...context, ...scope }, advice)));
      return (attempts.at(-1) as Attempt).output;
    };
    const result = await callIn(options.source, 'solve', [task.input], { attempt, ask }, context);
    const output = 'value' in result ? result.value : `The policy failed: ${result.error}`;
    const made =
      attempts.findLast((one) => one.output === output) ??
      attempts.at(-1) ??
      (await restaged({ ...options, actor: () => output })(task, context));
    return { ...made, output, ...('error' in result && { ending: 'crashed' }) };
  };
}
