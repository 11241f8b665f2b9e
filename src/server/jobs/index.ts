import type { Caps } from '../../core/job.js';
import { type JobSetUp, type Learner, learner, type Schedule } from './learner.js';
import { checkModels, type ModelChoice, modelChoices } from './models.js';
import { type Prover, prover } from './prover.js';

/** The long work that a server does for one agent. */
export interface Jobs {
  models: ModelChoice[];
  /** Each round of learning and each proof is held to them. */
  caps: Caps;
  learning: Learner;
  proving: Prover;
  /** Ends all of it at once. */
  close(): void;
}

export function jobsOf(given: Omit<JobSetUp, 'signal'>, schedule: Schedule): Jobs {
  const { settings } = given;
  checkModels(settings);
  const closing = new AbortController();
  const setUp = { ...given, signal: closing.signal };
  return {
    models: modelChoices(settings),
    caps: { maxCost: settings.maxCost, maxTokens: settings.maxTokens },
    learning: learner(setUp, schedule),
    proving: prover(setUp),
    close: () => closing.abort(),
  };
}
