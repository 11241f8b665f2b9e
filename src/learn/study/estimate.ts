import type { Model } from '../../core/model.js';
import { estimateTokens } from '../../platform/models/fit.js';
import { costOf, type Price, priceOf } from '../../platform/models/price.js';
import { attemptOf, instructionsOf, room } from '../model/dossier.js';
import { tracesOf } from '../traces-of.js';
import { choose, unjudged } from './choosing.js';
import type { Workshop } from './workshop.js';

export interface Estimate {
  /** Runs to judge, and failures to read. Those that the judge will fail are not yet among the latter. */
  judge: number;
  read: number;
  /** With a lesson for every type so far, and no retry of an unusable reply. */
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** US dollars, or null where the price is unknown. */
  cost: number | null;
}

/** What a call holds beside the run, and its reply. */
const usual = { question: 600, reply: 120 };
const measured = 50;

/** Calls no model. Groups are formed from words alone, which changes their number little. */
export async function estimate(given: Workshop, prices?: Readonly<Record<string, Price>>): Promise<Estimate> {
  const workshop = { ...given, embedder: undefined };
  const { store, models } = workshop;
  const [judged, { tasks }] = [await unjudged(workshop), await choose(workshop)];
  const read = tasks.flat();
  const types = Math.min(read.length, (await store.taxonomy.types()).filter(({ blame }) => !blame).length);

  async function part(model: Model, ids: readonly string[], withRun: number, without = 0) {
    const every = Math.ceil(ids.length / measured);
    const sizes = (
      await tracesOf(
        store,
        ids.filter((_, at) => at % every === 0),
      )
    ).map(({ trajectory }) =>
      estimateTokens(
        instructionsOf(trajectory, room(model, 'instructions')) +
          attemptOf(trajectory, [], room(model, 'attempt')),
      ),
    );
    const run = sizes.reduce((sum, size) => sum + size / sizes.length, 0);
    const calls = withRun + without;
    const usage = {
      inputTokens: Math.round(withRun * run + calls * usual.question),
      outputTokens: calls * usual.reply,
    };
    return { calls, ...usage, cost: calls && costOf(usage, priceOf(model.name, prices)) };
  }

  const reading = await part(models('reflector'), read, 2 * read.length + tasks.length + types, read.length);
  const judging = await part(models(judged.length > 0 ? 'evaluator' : 'reflector'), judged, judged.length);
  return {
    judge: judged.length,
    read: read.length,
    calls: reading.calls + judging.calls,
    inputTokens: reading.inputTokens + judging.inputTokens,
    outputTokens: reading.outputTokens + judging.outputTokens,
    cost: reading.cost === null || judging.cost === null ? null : reading.cost + judging.cost,
  };
}
