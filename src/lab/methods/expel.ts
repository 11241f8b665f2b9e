import { inUse } from '../../core/lesson.js';
import { fitted } from '../../lessons/recall/index.js';
import { likeSuccesses } from '../../lessons/recall/like-successes.js';
import { expel as learnRules } from '../expel/index.js';
import { reflexion } from '../strategies/reflexion.js';
import { single } from './baselines.js';
import type { Method } from './method.js';

/** The paper shows every rule. Past this cap, the least important are left out. */
const ruleTokens = 800;

export const expel: Method = {
  name: 'expel',
  summary:
    'Learn rules by comparing failures with successes, then make one attempt with the rules and two similar successes.',
  unforeseeable: true,
  learning: {
    practise: (parts) => reflexion({ ...parts, maxTrials: 4, model: parts.models('reflector') }),
    learn: ({ store, models }, scope) => learnRules(store, models('reflector'), scope),
    async advise({ input }, { store }) {
      const all = await store.lessons.list(inUse);
      const { lessons, advice } = fitted(
        ruleTokens,
        all.toSorted((a, b) => (b.importance ?? 0) - (a.importance ?? 0)),
      );
      return { lessons, advice: [advice, await likeSuccesses(store, input)].filter(Boolean).join('\n') };
    },
  },
  solver: single.solver,
};
