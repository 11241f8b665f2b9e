import { inUse, lessonText } from '../../core/lesson.js';
import type { Reflector } from '../../core/roles.js';
import type { Trial } from '../../core/trial.js';
import { learnWith } from '../../learn/index.js';
import { bearingOn, type Knowledge } from '../../lessons/recall/bearing-on.js';
import { fitted } from '../../lessons/recall/index.js';
import { carryAll, carryNothing, carryReflections } from '../strategies/carry.js';
import { microReflector } from '../strategies/micro-reflector.js';
import { promptedReflector } from '../strategies/prompted-reflector.js';
import { reflexion } from '../strategies/reflexion.js';
import { repeating } from '../strategies/repeating.js';
import { retry } from '../strategies/retry.js';
import type { LearningPhase, Method } from './method.js';

const trainingTrials = 4;
const staticTokens = 1200;

/** The first stage of SaMuLe (Ge et al., 2025). Each trial's plan replaces the one before it. */
const synthesis: LearningPhase = {
  practise: ({ reference, ...parts }) =>
    reflexion({
      ...parts,
      maxTrials: trainingTrials,
      memory: 1,
      reflector: microReflector(parts.models('reflector'), reference),
    }),
  learn: ({ store, ...rest }, scope) => learnWith(store, { ...rest, withoutChecks: true }, scope),
  advise: async () => fitted(0, []),
};

export const interTask: Method = {
  name: 'inter-task',
  summary: "Learn with SaMuLe's three levels, then show the same lessons in every attempt.",
  learning: {
    ...synthesis,
    async advise(_task, { store }) {
      const lessons = await store.lessons.list(inUse);
      return fitted(
        staticTokens,
        lessons.toSorted((a, b) => b.evidence.length - a.evidence.length),
      );
    },
  },
  solver: retry,
};

export const interTaskDetected: Method = {
  name: 'inter-task-detected',
  summary: 'Learn as inter-task does, but show only the relevant lessons, and only after a failure.',
  learning: synthesis,
  solver: (parts) =>
    repeating(parts, {
      carry: carryAll(carryNothing, carryReflections(1)),
      reflector: quoting(parts.knowledge),
    }),
};

export const samulePrompted: Method = {
  name: 'samule-prompted',
  summary:
    "Learn with SaMuLe's three levels, then retry with a reflector that is given the types and lessons.",
  learning: synthesis,
  solver({ knowledge, ...parts }) {
    const background = async (trial: Trial): Promise<string[]> =>
      (await bearingOn(trial, knowledge)).map(
        ({ lesson, type }) => `${type ? `(${type.name}) ` : ''}${lessonText(lesson)}`,
      );
    return reflexion({
      ...parts,
      reflector: promptedReflector({ ...parts, model: parts.models('reflector'), background }),
    });
  },
};

function quoting(knowledge: Knowledge): Reflector {
  return async (trials) => {
    const bearing = await bearingOn(trials.at(-1) as Trial, knowledge);
    return bearing.length > 0
      ? { text: bearing.map(({ lesson }) => lessonText(lesson)).join('\n- ') }
      : undefined;
  };
}
