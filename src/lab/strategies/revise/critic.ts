import { toContext } from '../../../core/context.js';
import { callText } from '../../../core/message.js';
import type { Context } from '../../../core/roles.js';
import { type Tool, withTools } from '../../../core/scene.js';
import { actionsOf } from '../../../learn/examine/actions.js';
import { clip } from '../../../platform/models/fit.js';
import { type ModelLike, toModel } from '../../../platform/models/to-model.js';
import { react } from '../../actors/react.js';
import type { Solver } from '../repeating.js';
import { staged } from '../staged.js';
import {
  type Critic,
  caseText,
  noOpinion,
  type RevisingOptions,
  revising,
  stopSignal,
  verdictIn,
} from './revising.js';

const instructions = `You check a draft against the facts. First test its claims and sums with your tools.
Then say in two or three sentences what the tools showed, and what has to change. ${stopSignal}`;

export interface CriticOptions extends RevisingOptions {
  model: ModelLike;
  /** Such as `sandboxTool` and `searchTool`. It also gets those of a fresh scene, but none that is `external`. */
  tools?: readonly Tool[];
}

/** CRITIC (Gou et al., 2023). A critique that no tool backs changes nothing. */
export function critic(options: CriticOptions): Solver {
  const model = toModel(options.model);
  const investigate = react({ model, instructions, maxActions: 7, maxRepeats: 1, maxTokens: 300 });

  const grounded: Critic = async (draft, earlier, scope) => {
    const lastTwo = earlier.slice(-2).filter(({ trajectory }) => trajectory.output === draft.output);
    if (lastTwo.length === 2) return noOpinion;
    const { steps, output } = await staged(options.environment)((_task, context: Context) => {
      const own = context.scene.tools.filter(({ effect }) => effect === 'read' || effect === 'write');
      const scene = withTools({ tools: [] }, [...own, ...(options.tools ?? [])]);
      return investigate(
        {
          id: draft.task.id,
          input: `${caseText(draft, model)}\nTest the draft with a tool, and then give your verdict.`,
        },
        { ...context, scene },
      );
    })(draft.task, toContext({ path: scope.path, signal: scope.signal, emit: scope.emit }));

    const evidence = actionsOf(steps).flatMap((action) =>
      action.result === undefined ? [] : `${clip(callText(action), 150)} gave: ${clip(action.result, 400)}`,
    );
    const { passed, feedback } = verdictIn(output);
    return evidence.length > 0
      ? { passed, judge: 'model', feedback: [feedback, ...evidence].join('\n').trim() }
      : noOpinion;
  };
  return revising(options, grounded);
}
