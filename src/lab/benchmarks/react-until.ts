import type { Message } from '../../core/message.js';
import type { Model } from '../../core/model.js';
import type { Actor } from '../../core/roles.js';
import { react } from '../actors/react.js';

type Options = Omit<Parameters<typeof react>[0], 'model'> & { model: Model };

/** `react`, for a scene in which a tool's result can end the attempt. The model is not asked again after one. */
export function reactUntil(isLast: (result: Message) => boolean, { model, ...options }: Options): Actor {
  const ends = (message?: Message): boolean => message?.role === 'tool' && isLast(message);
  const act = react({
    ...options,
    model: {
      ...model,
      generate: async (request, scope) =>
        ends(request.messages.at(-1))
          ? { text: '', calls: [], finish: 'stop' }
          : model.generate(request, scope),
    },
  });
  return async (task, context) => {
    const attempt = await act(task, context);
    return ends(attempt.steps.at(-2)) ? { ...attempt, steps: attempt.steps.slice(0, -1) } : attempt;
  };
}
