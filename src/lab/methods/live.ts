import { cheapTriggers } from '../../attach/watch/triggers.js';
import { type WatchedOptions, watched } from '../../attach/watch/watched.js';
import { inUse } from '../../core/lesson.js';
import { withChecks } from '../../lessons/recall/checks.js';
import { fitted } from '../../lessons/recall/index.js';
import { lessonsOnTool } from '../../lessons/recall/on-tool.js';
import { trainedReflector } from '../strategies/trained-reflector.js';
import { single } from './baselines.js';
import { fromOneAttempt } from './lessons.js';
import type { Method, MethodParts } from './method.js';

/** A live conversation cannot be retried, so each of these makes one attempt. */
const watching = (parts: MethodParts, options: WatchedOptions) =>
  single.solver({ ...parts, actor: watched(parts.actor, options) });

export const foresight: Method = {
  name: 'foresight',
  summary: "In one conversation, predict the user's answer, and reflect when the real one surprises.",
  trained: 'optional',
  solver: (parts) =>
    watching(parts, {
      reflectOn: ['foresight'],
      model: parts.models('reflector'),
      reflector: parts.trained && trainedReflector(parts.trained),
    }),
};

export const triggers: Method = {
  name: 'triggers',
  summary: "In one conversation, reflect on a tool's error, a loop, a correction or a doubt.",
  unforeseeable: true,
  trained: 'optional',
  solver: (parts) =>
    watching(parts, {
      reflectOn: cheapTriggers,
      ...(parts.trained
        ? { reflector: trainedReflector(parts.trained) }
        : { model: parts.models('reflector') }),
    }),
};

export const guards: Method = {
  name: 'guards',
  summary: 'Learn as `lessons` does, but show each lesson only when its tool is about to be called.',
  unforeseeable: true,
  learning: { ...fromOneAttempt, advise: async () => fitted(0, []) },
  solver: (parts) =>
    watching(parts, {
      guards: { '*': 'second-look' },
      lessonsOn: (tool) => lessonsOnTool(parts.knowledge, tool, inUse),
    }),
};

export const checks: Method = {
  name: 'checks',
  summary: "Learn as `lessons` does, but show no advice: only the lessons' checks act, when they fire.",
  unforeseeable: true,
  learning: {
    ...fromOneAttempt,
    advise: async (_, { store }) => ({
      ...fitted(0, []),
      checks: withChecks(await store.lessons.list(inUse)),
    }),
  },
  solver: single.solver,
};
