import type { Executor } from '../core/executor.js';
import { diagnosing } from './diagnose-by-code.js';
import type { Effects } from './examine/tool-guide.js';
import { type CodeReport, learnReport } from './report/index.js';
import type { LearningUnits } from './units.js';
import { distinct } from './write/distinct.js';

/** Past this many, the rarest types get no lesson. */
const mostTopics = 200;

/** The operation itself: diagnose, teach, keep. */
export async function learning(
  executor: Executor<LearningUnits>,
  effects: Effects = {},
): Promise<CodeReport> {
  const { survey, signals, tally } = await diagnosing(executor, effects);
  const { guide, background } = survey;
  const topics = tally.types
    .filter(({ tasks, type }) => tasks > 0 || type.kind === 'tool-error')
    .slice(0, mostTopics);
  const written = await executor.map(
    'teach',
    topics.map(({ type, sightings }) => ({ type, sightings, guide, background })),
  );
  const { own, taughtBy } = distinct(topics, written);
  const kept = await executor.map('keep', own);
  const [withdrawn = []] = await executor.map('withdraw', [{ except: own.map(({ type }) => type.id) }]);

  return learnReport({ survey, signals, tally, kept, taughtBy, withdrawn });
}
