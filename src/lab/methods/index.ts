import { UsageError } from '../../core/errors.js';
import { retry, single, warming } from './baselines.js';
import { coachedRetry, coaching, examples, lessonsAndExamples } from './examples.js';
import { expel } from './expel.js';
import { godel } from './godel.js';
import { lessons } from './lessons.js';
import { checks, foresight, guards, triggers } from './live.js';
import type { Method } from './method.js';
import { reflectionOnly, repairingPrograms, testsOnly } from './programming.js';
import { lastAttempt, lastAttemptAndReflexion, reflexion } from './reflexion.js';
import { constitutional, cove, critic, multiAgent, panelReflexion, selfRefine } from './revise.js';
import { interTask, interTaskDetected, samulePrompted } from './samule.js';
import { lats, selfConsistency, treesOfThoughts } from './search.js';
import { retroformer, sampleReflections, samule } from './trained.js';

export const methods: readonly Method[] = [
  single,
  retry,
  warming,
  repairingPrograms(reflexion),
  lastAttempt,
  lastAttemptAndReflexion,
  coachedRetry,
  testsOnly,
  reflectionOnly,
  lessons,
  examples,
  lessonsAndExamples,
  coaching,
  interTask,
  interTaskDetected,
  samulePrompted,
  samule,
  retroformer,
  sampleReflections,
  foresight,
  triggers,
  guards,
  checks,
  selfRefine,
  critic,
  cove,
  constitutional,
  multiAgent,
  panelReflexion,
  selfConsistency,
  ...treesOfThoughts,
  lats,
  expel,
  godel,
];

export function methodNamed(name: string): Method {
  const method = methods.find((candidate) => candidate.name === name.trim().toLowerCase());
  if (method) return method;
  throw new UsageError(
    `There is no method "${name}". Choose from: ${methods.map((each) => each.name).join(', ')}.`,
  );
}
