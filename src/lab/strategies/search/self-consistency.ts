import { canonical, type Json } from '../../../core/json.js';
import { addUsage, noUsage } from '../../../core/message.js';
import type { Actor, Attempt } from '../../../core/roles.js';
import { within } from '../../../core/scope.js';
import { normalised } from '../../evaluators/match.js';
import { type RetryOptions, restaged, trialsOf } from '../repeating.js';

export interface VotingOptions extends Omit<RetryOptions, 'evaluator' | 'maxTrials'> {
  /** The default is 5. */
  samples?: number;
  /** Equal for attempts that give the same answer. The default is the scene's state, or with none the output in plain words. */
  answerOf?(attempt: Attempt): string;
}

const usualAnswer = ({ state, output }: Attempt): string =>
  state === undefined ? normalised(output) : canonical(state as Json);

/** Self-consistency (Wang et al., 2022): sample several attempts, and keep the first with the commonest answer. */
export function selfConsistency(options: VotingOptions): Actor {
  const { samples = 5, answerOf = usualAnswer } = options;
  const count = trialsOf({ ...options, maxTrials: samples });
  return async (task, context) => {
    const act = restaged(options);
    const attempts: Attempt[] = [];
    for (let sample = 1; sample <= count; sample++)
      attempts.push(
        await act(task, { ...within(context, `sample:${sample}`), temperature: context.temperature || 0.7 }),
      );

    const finished = attempts.filter(({ ending = 'finished' }) => ending === 'finished');
    const voters = finished.length > 0 ? finished : attempts;
    const answers = voters.map(answerOf);
    const votes = answers.map((answer) => answers.filter((other) => other === answer).length);
    const usage = attempts.some((one) => one.usage)
      ? attempts.reduce((sum, one) => addUsage(sum, one.usage), noUsage)
      : undefined;
    return { ...(voters[votes.indexOf(Math.max(...votes))] as Attempt), usage };
  };
}
