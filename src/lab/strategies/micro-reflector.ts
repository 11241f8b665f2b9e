import type { Model } from '../../core/model.js';
import type { Reflector } from '../../core/roles.js';
import type { Reference } from '../../core/trial.js';
import { findingsIn } from '../../learn/examine/findings-in.js';
import { micro } from '../../learn/model/micro.js';
import { orDropped } from '../../platform/models/ask.js';

/** SaMuLe's micro level as a reflector. With a reference it is for training tasks only, since the plan may hold the answer. */
export function microReflector(model: Model, reference?: Reference): Reflector {
  return async (trials, context) => {
    const last = trials.at(-1);
    if (!last) return undefined;
    const { trajectory, verdict } = last;
    const findings = findingsIn({ trajectory, reference }).slice(0, 4);
    const dossier = { trajectory, verdict, reference, findings, keep: findings.map(({ step }) => step) };
    return orDropped(`a reflection on task ${trajectory.task.id ?? ''}`, context, async () => ({
      text: await micro(model, dossier, context),
      micro: true,
    }));
  };
}
