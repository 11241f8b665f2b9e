import type { Lesson } from '../../core/lesson.js';
import { lessonText } from '../../core/lesson.js';
import type { Model } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { type Estimate, estimateLearning } from '../../learn/estimate.js';
import { diagnose } from '../../learn/index.js';
import { defaultSeed, uncalledModels } from '../../platform/jobs/job-models.js';
import { estimateTokens, requestTokens, sum } from '../../platform/models/fit.js';
import { costOf, priceOf } from '../../platform/models/price.js';
import type { Offer } from '../case-runner.js';
import { defaultPairs, namedLessons, type ProveSettings } from '../settings.js';
import { sourcesOf } from '../sources.js';
import { stepsAt } from './moments.js';
import { newRunsIn } from './new-runs.js';
import { type Recordings, recordingsIn } from './recordings.js';
import { momentNamed, replayOffers } from './replay-offers.js';
import { conductText, requestAt, withArguments } from './request.js';

/** If every pair is needed. It leaves out a judge's calls, and a second reply after a check has fired. */
export interface ReplayEstimate
  extends Pick<Estimate, 'calls' | 'inputTokens' | 'outputTokens' | 'cost'>,
    Pick<Offer, 'leftOut' | 'unjudged'> {
  /** Recorded steps that can be taken again. */
  pairs: number;
  /** New failures that the model reads first, which may give more pairs. The figures include that reading. */
  read: number;
}

const measuredCases = 30;

/** For the first of `settings.lessons`. It calls no model, but code diagnoses the failures that it has not seen. */
export async function estimateReplay(
  store: Store,
  settings: ProveSettings,
  scope: Pick<Scope, 'signal' | 'emit'>,
): Promise<ReplayEstimate> {
  const { effects, seed = defaultSeed, evaluatorModel, pairs: mostPairs = defaultPairs } = settings;
  const lessons = (await namedLessons(store, settings)).slice(0, 1);
  const { toRead, needsCode } = await newRunsIn(store, settings);
  if (needsCode) await diagnose(store, { effects, ...scope });
  const reading = toRead?.length
    ? await estimateLearning(store, { ...settings, ...scope, only: toRead })
    : undefined;

  const recordings = await recordingsIn(store, effects);
  const subject = { lessons, sources: await sourcesOf(store, lessons) };
  const offers = await replayOffers([subject], recordings, { seed, hasJudge: evaluatorModel !== undefined });
  const { cases, leftOut, unjudged, hasOnlyMistakes } = offers[0] as Offer;
  const pairs = Math.min(cases.length, mostPairs);
  const calls = pairs * (hasOnlyMistakes || settings.placebo ? 3 : 2);

  const model = uncalledModels(settings)('actor');
  const usual = await usualCall(cases.slice(0, measuredCases), recordings, lessons, model);
  const usage = { inputTokens: calls * usual.inputTokens, outputTokens: calls * usual.outputTokens };
  const cost = costOf(usage, priceOf(model.name, settings.prices));
  return {
    pairs,
    leftOut,
    unjudged,
    read: reading?.read ?? 0,
    calls: calls + (reading?.calls ?? 0),
    inputTokens: usage.inputTokens + (reading?.inputTokens ?? 0),
    outputTokens: usage.outputTokens + (reading?.outputTokens ?? 0),
    cost: cost === null || reading?.cost === null ? null : cost + (reading?.cost ?? 0),
  };
}

/** The mean size of a request with the advice, and of the recorded step that answered it. */
async function usualCall(
  cases: readonly string[],
  recordings: Recordings,
  lessons: readonly Lesson[],
  model: Model,
) {
  const advice = lessons.map(lessonText).join('\n');
  const guessed = recordings.habits.schemas();
  const inputs: number[] = [];
  const outputs: number[] = [];
  for (const id of cases) {
    const recording = await recordings.get(id.split(':')[0] ?? '');
    const moment = recording && momentNamed(id, recording, recordings);
    if (!moment) continue;
    const tools = withArguments(moment.run.tools ?? guessed, guessed);
    inputs.push(requestTokens(requestAt(moment, advice, model, { tools })));
    outputs.push(estimateTokens(conductText(stepsAt(moment))));
  }
  const mean = (sizes: readonly number[]): number => Math.round(sum(sizes) / Math.max(1, sizes.length));
  return { inputTokens: mean(inputs), outputTokens: mean(outputs) };
}
