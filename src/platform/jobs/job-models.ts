import { UsageError } from '../../core/errors.js';
import type { Caps, Job } from '../../core/job.js';
import type { Model, Models } from '../../core/model.js';
import { batchName, isBatch } from '../models/batch/spec.js';
import { capped, expectPrice } from '../models/capped.js';
import { journalled } from '../models/journalled.js';
import { type ModelOptions, namedModel } from '../models/named.js';
import { paced } from '../models/pace.js';
import { type Price, priceOf } from '../models/price.js';
import { reported } from '../models/reported.js';
import { seeded } from '../models/seeded.js';
import { type ModelLike, toModel } from '../models/to-model.js';

export interface ModelSettings extends ModelOptions, Caps {
  /** For every role that has none of its own. */
  model?: ModelLike;
  actorModel?: ModelLike;
  evaluatorModel?: ModelLike;
  reflectorModel?: ModelLike;
  /** Plays a simulated user. */
  userModel?: ModelLike;
  prices?: Readonly<Record<string, Price>>;
  seed?: number;
  /** Calls a minute to each model, over all the job's processes. */
  rateLimit?: number;
}

export const defaultSeed = 1;

/** Each role's model, seeded, journalled, held to the caps, and accounted for. */
export function jobModels(job: Job, settings: ModelSettings): Models {
  const { seed = defaultSeed, maxTokens, maxCost } = settings;
  const cap = capped(job.ledger, { maxTokens, maxCost }, job.journal);
  const shared = new Map<ModelLike, Model>(); // roles with one model share what is learned about it

  return (role, named) => {
    const like = named ?? namedFor(role, settings);
    const model = shared.get(like) ?? atPace(job, like, settings);
    shared.set(like, model);
    const price = priceOf(model.name, settings.prices);
    return reported(seeded(journalled(cap(model, role, price), job.journal), seed), role, price);
  };
}

/** Each role's model outside any job, for its name and its size. It needs no key, and must not be called. */
export const uncalledModels =
  (settings: ModelSettings): Models =>
  (role, named) =>
    modelOf(named ?? namedFor(role, settings), { ...settings, apiKey: 'unused' });

function atPace(job: Job, like: ModelLike, settings: ModelSettings): Model {
  const model = modelOf(like, settings);
  const pace = job.pace(model.name, settings.rateLimit);
  if (typeof like === 'string')
    return namedModel(like, { ...settings, patience: { ...settings.patience, pace } });
  return settings.rateLimit === undefined ? model : paced(model, pace);
}

const roleNames: Record<string, string> = { actor: 'agent', user: 'simulated user' };

export function namedFor(role: Parameters<Models>[0], settings: ModelSettings): ModelLike {
  const like = settings[`${role}Model`] ?? settings.model ?? 'none';
  if (like === 'none') {
    throw new UsageError(
      `The ${roleNames[role] ?? role} needs a model. Add --model local for the built-in one, or --model PROVIDER:NAME for a hosted one.`,
    );
  }
  return like;
}

/** Throws for a bad name, a missing key or a cap with no price, as the first call would. */
export function checkModel(like: ModelLike, settings: ModelSettings): void {
  const model = modelOf(like, settings);
  expectPrice(model, settings, priceOf(model.name, settings.prices));
}

const modelOf = (like: ModelLike, options: ModelOptions): Model =>
  typeof like === 'string' ? namedModel(like, options) : toModel(like);

/** What makes two jobs the same as far as models go. Caps are left out, so that raising one resumes. */
export function modelIdentity({
  model,
  actorModel,
  evaluatorModel,
  reflectorModel,
  userModel,
  batchModel,
  seed = defaultSeed,
}: ModelSettings) {
  const nameOf = (like?: ModelLike): string | undefined =>
    typeof like === 'object' ? toModel(like).name : like && isBatch(like) ? batchName(batchModel) : like;
  return {
    actorModel: nameOf(actorModel ?? model),
    evaluatorModel: nameOf(evaluatorModel ?? model),
    reflectorModel: nameOf(reflectorModel ?? model),
    userModel: nameOf(userModel),
    seed,
  };
}
