import { noUsage } from '../../core/message.js';
import type { Model } from '../../core/model.js';
import { costOfCall, type Price } from './price.js';

/** Emits `model_called` for every reply, replayed ones too: they count in comparisons, though not in spend. */
export function reported(model: Model, role: string, price?: Price): Model {
  return {
    ...model,
    async generate(request, scope) {
      const reply = await model.generate(request, scope);
      const { usage = noUsage, replayed = false } = reply;
      scope.emit({ type: 'model_called', role, usage, cost: costOfCall(usage, price), replayed });
      return reply;
    },
  };
}
